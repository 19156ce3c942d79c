import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // Loading the compiler again for each file would take nearly as long as the tests do.
    isolate: false,
    unstubEnvs: true,
  },
});

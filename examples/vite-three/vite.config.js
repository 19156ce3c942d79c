import tepui from "tepui/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [tepui()],
});

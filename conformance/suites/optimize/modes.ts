import type { Suite } from "../../harness/suite.ts";

export type Mode = "speed" | "size";

/** A suite for each mode: `optimize-NAME-speed` and `optimize-NAME-size`. */
export function inBothModes(name: string, create: (mode: Mode) => Omit<Suite, "name" | "target">): Suite[] {
  return (["speed", "size"] as const).map((mode) => ({
    name: `optimize-${name}-${mode}`,
    target: { percent: 100 },
    ...create(mode),
  }));
}

import type { Suite } from "../../harness/suite.ts";

export const optimizeSuites: readonly Suite[] = [];

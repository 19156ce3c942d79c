import type { Suite } from "../../harness/suite.ts";

export const debugSuites: readonly Suite[] = [];

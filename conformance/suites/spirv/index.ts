import type { Suite } from "../../harness/suite.ts";

export const spirvSuites: readonly Suite[] = [];

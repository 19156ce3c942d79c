import type { Suite } from "../../harness/suite.ts";

export const wgslSuites: readonly Suite[] = [];

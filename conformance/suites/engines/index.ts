import type { Suite } from "../../harness/suite.ts";

export const enginesSuites: readonly Suite[] = [];

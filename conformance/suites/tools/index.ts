import type { Suite } from "../../harness/suite.ts";

export const toolsSuites: readonly Suite[] = [];

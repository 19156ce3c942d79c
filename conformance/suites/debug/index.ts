import type { Suite } from "../../harness/suite.ts";
import { captures } from "./captures.ts";
import { tracedCases, tracedTransitions } from "./traces.ts";

export const debugSuites: readonly Suite[] = [tracedCases, tracedTransitions, captures];

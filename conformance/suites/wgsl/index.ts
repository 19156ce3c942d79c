import type { Suite } from "../../harness/suite.ts";
import { blocks } from "./blocks.ts";
import { corpusPictures, corpusPipelines } from "./corpus.ts";
import { generated } from "./generated.ts";
import { piglitDrawn, piglitValid, vulkanValid } from "./piglit.ts";
import { cases, deqpValues, deqpValuesGles31 } from "./values.ts";

export const wgslSuites: readonly Suite[] = [
  corpusPipelines,
  corpusPictures,
  cases,
  deqpValues,
  deqpValuesGles31,
  blocks,
  generated,
  piglitValid,
  piglitDrawn,
  vulkanValid,
];

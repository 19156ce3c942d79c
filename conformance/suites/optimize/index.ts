import type { Suite } from "../../harness/suite.ts";
import { corpusBytes, corpusPictures, corpusScenesSuite, corpusVerified } from "./corpus.ts";
import { generatedInChromium } from "./generated.ts";
import { inputsVerified, operations } from "./operations.ts";
import { cases, deqp, piglitCpu, piglitMesa } from "./public-suites.ts";

export const optimizeSuites: readonly Suite[] = [
  corpusScenesSuite,
  ...corpusPictures,
  ...corpusVerified,
  corpusBytes,
  ...cases,
  ...deqp,
  ...piglitCpu,
  ...piglitMesa,
  operations,
  ...inputsVerified,
  generatedInChromium,
];

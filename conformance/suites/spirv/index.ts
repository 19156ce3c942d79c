import type { Suite } from "../../harness/suite.ts";
import { spirvMesaDeqp } from "./deqp-values.ts";
import { spirvMesaPiglit } from "./piglit-values.ts";
import { spirvValidCorpus, spirvValidDeqp, spirvValidPiglit, spirvValidVulkan } from "./valid.ts";
import { versionCases, versionCorpus, versionDeqp, versionPiglit } from "./versions.ts";

export const spirvSuites: readonly Suite[] = [
  spirvValidCorpus,
  spirvValidDeqp,
  spirvValidPiglit,
  spirvValidVulkan,
  spirvMesaPiglit,
  spirvMesaDeqp,
  versionCorpus,
  versionCases,
  versionDeqp,
  versionPiglit,
];

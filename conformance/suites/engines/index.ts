import type { Suite } from "../../harness/suite.ts";
import { babylonSuite } from "./babylon.ts";
import { formatSuite } from "./corpus-text.ts";
import { lygiaSuite } from "./lygia.ts";
import { pixiSuite } from "./pixi.ts";
import { scenesSuite } from "./scenes.ts";
import { threeSuite } from "./three.ts";

export const enginesSuites: readonly Suite[] = [
  threeSuite,
  pixiSuite,
  babylonSuite,
  lygiaSuite,
  scenesSuite,
  formatSuite,
];

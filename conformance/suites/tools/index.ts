import type { Suite } from "../../harness/suite.ts";
import { embeddedHoles } from "./holes.ts";
import { embeddedThree, inlinedLygia } from "./libraries.ts";
import { viteApp } from "./vite-app.ts";

export const toolsSuites: readonly Suite[] = [inlinedLygia, embeddedThree, embeddedHoles, viteApp];

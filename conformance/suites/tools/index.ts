import type { Suite } from "../../harness/suite.ts";
import { embeddedThree, inlinedLygia } from "./libraries.ts";
import { viteApp } from "./vite-app.ts";

export const toolsSuites: readonly Suite[] = [inlinedLygia, embeddedThree, viteApp];

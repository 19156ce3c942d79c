import { createEsbuildPlugin } from "unplugin";
import { withFrames } from "./esbuild-frames.ts";
import { createPlugin } from "./plugin.ts";
import type { EsbuildPlugin, PluginOptions } from "./types.ts";

export type { PluginOptions };

export default function tepui(options?: PluginOptions): EsbuildPlugin {
  return withFrames(createEsbuildPlugin<PluginOptions | undefined, false>(createPlugin)(options));
}

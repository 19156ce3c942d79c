import { createVitePlugin } from "unplugin";
import { createPlugin } from "./plugin.ts";
import type { PluginOptions, RollupPlugin } from "./types.ts";

export type { PluginOptions };

export default function tepui(options?: PluginOptions): RollupPlugin {
  return createVitePlugin<PluginOptions | undefined, false>(createPlugin)(options) as RollupPlugin;
}

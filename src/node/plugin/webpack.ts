import { createWebpackPlugin } from "unplugin";
import { createPlugin } from "./plugin.ts";
import type { PluginOptions, WebpackPlugin } from "./types.ts";

export type { PluginOptions };

export default function tepui(options?: PluginOptions): WebpackPlugin {
  return createWebpackPlugin<PluginOptions | undefined, false>(createPlugin)(options);
}

/** What a caller needs to know of presets without loading them. */

export const PRESET_NAMES = ["three", "three-shader", "three-raw", "pixi", "babylon", "shadertoy"] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

/** The engine whose chunks a preset includes, if it has any. */
export function engineWithChunks(preset: PresetName | undefined): "three" | "babylon" | undefined {
  if (preset === "babylon") return preset;
  return preset?.startsWith("three") ? "three" : undefined;
}

/** Whether an `#include` is for the engine to resolve at run time. `path` has its brackets or quotes. */
export function isEngineInclude(preset: PresetName | undefined, path: string): boolean {
  return engineWithChunks(preset) !== undefined && /^<\w+>$/.test(path);
}

/** The root file of a shader to which something was added. */
export const WRAPPER_NAME = "<preset>";

/** Names of this form that are the user's own text. */
const USER_NAMES = ["<source>", "<stdin>", "<defines>"];

/** Whether a file's text is the engine's: the wrapper, or a chunk. */
export function isEngineFile(name: string): boolean {
  return name.startsWith("<") && name.endsWith(">") && !USER_NAMES.includes(name);
}

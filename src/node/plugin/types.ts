/** The plugin's public types. They import nothing, so that a user needs the types of no bundler but their own. */

export type FilePatterns = string | RegExp | readonly (string | RegExp)[];

export interface PluginOptions {
  /** The files to load as shaders. By default, those with the usual suffixes. */
  include?: FilePatterns;
  /** Shaders and scripts to leave alone. */
  exclude?: FilePatterns;
  /** By default, in production. */
  minify?: boolean;
  /** Texts that the app searches its shaders for, which minifying leaves as written. */
  keep?: readonly string[];
  /** The shaders that reach the GPU exactly as they are imported, and so may be optimized. By default it is inferred. */
  complete?: boolean | FilePatterns;
  /** With `"warn"`, a fault in a shader does not fail the build. By default `true`. */
  check?: boolean | "warn";
  /** Whether to look at the `glsl` templates of scripts; `"minify"` lets `minify` reach them too. By default `true`. */
  embedded?: boolean | "minify";
  /** The path of the config, or `false` for none. By default, the nearest `tepui.config.json` above each file. */
  config?: string | false;
  /** Wins over the config's. With neither, it is inferred from the dependencies in `package.json`. */
  preset?: "three" | "three-shader" | "three-raw" | "pixi" | "babylon" | "shadertoy" | "none";
  /** Added to the config's. */
  defines?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** Searched before the config's. They may lie outside the workspace. */
  includePaths?: readonly string[];
  /** The folder, within the project, that an include starting with `/` starts from. By default `"/"`. */
  root?: string;
  /** Added to an include that has no extension. By default `"glsl"`. */
  defaultExtension?: string;
  /** By default `["#include"]`. */
  importKeywords?: readonly string[];
  /** By default `true`. */
  warnDuplicatedImports?: boolean;
  /** Takes each included file only once. By default `false`. */
  removeDuplicatedImports?: boolean;
  /** Whether a change to an included file rebuilds the shader. By default `true`. */
  watch?: boolean;
  /** Gets the finished text of each shader file, and may give another. */
  onComplete?: (shader: string, path: string) => string | undefined | Promise<string | undefined>;
}

export interface RollupPlugin {
  name: string;
}

export interface EsbuildPlugin {
  name: string;
  setup(build: unknown): void | Promise<void>;
}

export interface WebpackPlugin {
  apply(compiler: unknown): void;
}

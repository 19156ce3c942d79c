import type { Diagnostic } from "../../base/diagnostics.ts";
import type { IncludeResolver } from "../../front/preprocess/includes.ts";
import type { Environment } from "../../lang/dialect.ts";
import type { Stage } from "../../lang/stages.ts";

/** Gives the text of one of the engine's chunks. */
export type ChunkSource = (name: string) => string | undefined;

export type Defines = Readonly<Record<string, string | number | boolean | undefined>>;

/** What a preset is told of the shader to complete. */
export interface Subject {
  /** The source with its comments blanked. */
  readonly code: string;
  readonly stage: Stage;
  readonly env: Environment | undefined;
  /** What follows its `#version`, or that of the user's prelude. */
  readonly version: string | undefined;
  readonly defines: Defines;
  readonly chunks: ChunkSource | undefined;
  readonly include: IncludeResolver | undefined;
}

/** One way in which an engine may complete a shader, such as three's `RawShaderMaterial` in GLSL ES 3.00. */
export interface Flavour {
  /** The stages of a program must be completed by flavours of one family. */
  readonly family: string;
  /** What follows `#version`. */
  readonly version: string | undefined;
  /** The engine pastes the source as it is, so a `#version` or `#extension` in it comes too late. */
  readonly pastesAsIs?: boolean;
  /** Macros that the engine defines, unless the user does. */
  readonly macros?: Readonly<Record<string, string | number>>;
  /** `#extension` lines, which go before all code. */
  extensions?(features: ReadonlySet<string>): string[];
  /** The lines before the source. `features` are those that `featuresFor` has asked for. */
  prelude(features: ReadonlySet<string>): string[];
  /** What follows the source, and the name in the source that takes the blame for a fault in it. */
  readonly epilogue?: { readonly text: string; readonly blames: string };
  /** Does to each file what the engine does to the text. No character may move. */
  edit?(text: string, features: ReadonlySet<string>): string;
  /** The chunk that an `#include` names. */
  chunk?(path: string, from: string): { readonly name: string; readonly text: string } | undefined;
  /** What the engine adds only for some materials or meshes, and might be the answer to this error. */
  featuresFor?(error: Diagnostic): readonly string[];
  /** The features are no guesses, and stay even if they uncover more errors. */
  readonly featuresAreCertain?: boolean;
  /** Takes out of a message what `edit` put in. */
  reword?(message: string): string;
  /** What the user should know of the engine, given this error. */
  hintFor?(error: Diagnostic): string | undefined;
}

/** Gives the flavours that may fit, the likeliest first. */
export type Preset = (subject: Subject) => Flavour[];

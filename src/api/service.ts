export type { Location } from "../base/sources.ts";
export type {
  Completion,
  Hover,
  Position,
  Reference,
  Renaming,
  ShaderSymbol,
  Signature,
  SignatureHelp,
  SymbolKind,
} from "../service/editor/results.ts";
export { type FormatSourceOptions, type Formatted, formatSource } from "../service/format/index.ts";
export type { ChunkSource, PresetName } from "../service/presets/index.ts";
export { type Analysis, type AnalyzedFile, analyze } from "./analysis.ts";
export { type Checked, type CheckOptions, checkSource, linkChecked } from "./check.ts";

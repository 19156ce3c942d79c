import type { Type } from "../lang/types.ts";
import type { Expression, UserFunction } from "../tree/nodes.ts";
import type { Name } from "./glsl/parser.ts";
import type { Macro } from "./preprocess/macros.ts";
import type { Word } from "./words.ts";

/** Is told what names mean while a shader is read. Only the editor service has one; a compile has none. */
export interface Recorder {
  recordMacro(name: Word, macro: Macro): void;
  /** A variable or a type is named, in the meaning that the word has now. */
  recordUse(word: Word, start: number): void;
  /** The `.` at `dot` follows a value of this type. */
  recordSelection(base: Type, dot: number): void;
  /** `call` is left out until the arguments have been read. */
  recordCall(name: Name, call?: Expression): void;
  /** A prototype or a definition, as written, and the function that it declares. */
  recordFunction(signature: UserFunction, declared: UserFunction): void;
}

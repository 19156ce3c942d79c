import type { Span } from "../../base/sources.ts";
import type { Precision } from "../../lang/qualifiers.ts";
import type { Field, Type } from "../../lang/types.ts";
import type { UserFunction, Variable } from "../../tree/nodes.ts";
import type { Word } from "../words.ts";

/** What a name means. The span is that of its declaration. With none of the four meanings, it names a block. */
export interface Binding extends Span {
  readonly word: Word;
  readonly depth: number;
  /** The binding that this one hides. */
  readonly hidden: Binding | null;
  variable: Variable | null;
  /** With `variable`: the name is this field of a block that has no instance name. */
  field: Field | null;
  type: Type | null;
  /** The overloads of a function; for a subroutine type, its one signature. */
  functions: UserFunction[] | null;
}

export const BUILT_IN_DEPTH = -1;
export const GLOBAL_DEPTH = 0;

export function createBinding(word: Word, depth: number, span: Span): Binding {
  const { start, end } = span;
  return { word, depth, hidden: word.binding, variable: null, field: null, type: null, functions: null, start, end };
}

/** Nested scopes. A name's meaning hangs on its word, so looking it up costs nothing; leaving a scope restores it. */
export class Scopes {
  depth = GLOBAL_DEPTH;
  /** By `float`, `int` or an opaque type. Copied on change, so that an outer scope keeps its own. */
  private precisions: ReadonlyMap<Type, Precision> = new Map();
  private readonly bindings: Binding[] = [];
  private readonly outerPrecisions: ReadonlyMap<Type, Precision>[] = [];

  enter(): void {
    this.depth++;
    this.outerPrecisions.push(this.precisions);
  }

  leave(): void {
    const { bindings } = this;
    while (bindings.length > 0 && bindings[bindings.length - 1].depth === this.depth) {
      const binding = bindings.pop() as Binding;
      binding.word.binding = binding.hidden;
    }
    this.precisions = this.outerPrecisions.pop() ?? this.precisions;
    this.depth--;
  }

  /** The name's binding, if it was declared in the innermost scope. */
  own(word: Word): Binding | null {
    return word.binding !== null && word.binding.depth === this.depth ? word.binding : null;
  }

  bind(word: Word, span: Span): Binding {
    const binding = createBinding(word, this.depth, span);
    word.binding = binding;
    this.bindings.push(binding);
    return binding;
  }

  /** Innermost first. */
  visibleNames(): string[] {
    return this.bindings.map((binding) => binding.word.text).reverse();
  }

  defaultPrecision(type: Type): Precision {
    return this.precisions.get(type) ?? null;
  }

  setDefaultPrecision(type: Type, precision: Precision): void {
    this.precisions = new Map(this.precisions).set(type, precision);
  }
}

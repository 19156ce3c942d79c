import type { Span } from "../../base/sources.ts";
import type { Precision } from "../../lang/qualifiers.ts";
import { type Field, FLOAT, type Type } from "../../lang/types.ts";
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

interface DefaultPrecision {
  readonly type: Type;
  readonly depth: number;
  precision: Precision;
}

export const BUILT_IN_DEPTH = -1;

export function createBinding(word: Word, depth: number, span: Span): Binding {
  const { start, end } = span;
  return { word, depth, hidden: word.binding, variable: null, field: null, type: null, functions: null, start, end };
}

/** Nested scopes. A name's meaning hangs on its word, so looking it up costs nothing; leaving a scope restores it. */
export class Scopes {
  depth = 0;
  private readonly bindings: Binding[] = [];
  /** Innermost and latest last. Few are ever set, and `float` is kept apart since nearly every declaration asks. */
  private readonly precisions: DefaultPrecision[] = [];
  private floatPrecision: Precision = null;

  enter(): void {
    this.depth++;
  }

  leave(): void {
    const { bindings, precisions, depth } = this;
    while (bindings.length > 0 && bindings[bindings.length - 1].depth === depth) {
      const binding = bindings.pop() as Binding;
      binding.word.binding = binding.hidden;
    }
    while (precisions.length > 0 && precisions[precisions.length - 1].depth === depth) {
      precisions.pop();
      this.floatPrecision = this.latestPrecision(FLOAT)?.precision ?? null;
    }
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

  /** Those of types, or those of all else; innermost first. */
  visibleNames(ofTypes: boolean): string[] {
    return this.bindings
      .filter(({ type }) => (type !== null) === ofTypes)
      .map((binding) => binding.word.text)
      .reverse();
  }

  private latestPrecision(type: Type): DefaultPrecision | null {
    const { precisions } = this;
    for (let index = precisions.length - 1; index >= 0; index--) {
      if (precisions[index].type === type) return precisions[index];
    }
    return null;
  }

  /** Of `float`, `int` or an opaque type. */
  defaultPrecision(type: Type): Precision {
    return type === FLOAT ? this.floatPrecision : (this.latestPrecision(type)?.precision ?? null);
  }

  setDefaultPrecision(type: Type, precision: Precision): void {
    const latest = this.latestPrecision(type);
    if (latest?.depth === this.depth) latest.precision = precision;
    else this.precisions.push({ type, precision, depth: this.depth });
    if (type === FLOAT) this.floatPrecision = precision;
  }
}

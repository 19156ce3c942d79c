import type { Type } from "../../lang/types.ts";
import type { SsaFunction, Value } from "../../ssa/nodes.ts";
import { type Phrase, phrase } from "../text/precedence.ts";
import { Expressions } from "./expressions.ts";
import type { Globals } from "./globals.ts";
import type { Names } from "./names.ts";
import { Binds, call, isOperation, letters, lettersBetween, postfix } from "./phrases.ts";
import type { Plan } from "./plan.ts";
import { type Local, Locals } from "./variables.ts";

const NO_LOCALS: ReadonlySet<Local> = new Set();

/** The lines of one function that declare and assign its variables. */
export class Assignments extends Expressions {
  readonly subject: SsaFunction;
  readonly names: Names;
  readonly lines: string[] = [];
  indentation = "  ";

  constructor(globals: Globals, subject: SsaFunction, plan: Plan) {
    super(globals, plan, new Locals(subject, plan));
    this.subject = subject;
    this.names = globals.declarations.names;
  }

  line(text: string): void {
    this.lines.push(this.indentation + text);
  }

  declareLocal(local: Local | undefined): void {
    if (local === undefined || local.text !== "" || local.members === 0) return;
    local.text = this.names.local(local.name);
    this.line(`var ${local.text}: ${this.declarations.type(local.type)};`);
  }

  /** Makes sure of a value's variables, but for those that are about to get a first value. */
  declare(value: Value, except: ReadonlySet<Local> = NO_LOCALS): void {
    for (const local of [this.locals.formerHomeOf(value), this.locals.of(value)]) {
      if (local !== undefined && !except.has(local)) this.declareLocal(local);
    }
  }

  isDeclared(value: Value): boolean {
    return this.locals.of(value).text !== "" && this.locals.formerHomeOf(value)?.text !== "";
  }

  assign(place: string, value: Phrase, type: Type): void {
    const isCompound =
      isOperation(value) && value.left === place && (value.level >= Binds.shift || value.level === Binds.bitwise);
    if (!isCompound) this.line(`${place} = ${value.text};`);
    else if (value.level === Binds.sum && value.right === "1" && type.kind === "scalar")
      this.line(`${place}${value.operator}${value.operator};`);
    else this.line(`${place} ${value.operator}= ${value.right};`);
  }

  assignLocal(local: Local, value: Phrase): void {
    if (local.text !== "") {
      if (value.text !== local.text) this.assign(local.text, value, local.type);
      return;
    }
    local.text = this.names.local(local.name);
    this.line(`${local.isMutable || local.members > 1 ? "var" : "let"} ${local.text} = ${value.text};`);
  }

  define(value: Value, text: Phrase): void {
    if (this.plan.of(value).uses === 0) {
      this.line(`_ = ${text.text};`);
      return;
    }
    this.assignLocal(this.locals.of(value), text);
    this.declareLocal(this.locals.formerHomeOf(value));
  }

  private saved(value: Phrase): Phrase {
    const name = this.names.local("");
    this.line(`let ${name} = ${value.text};`);
    return phrase(name);
  }

  /** Assigns as if all at once. Gives the text of `kept`, a value that must survive the assignments. */
  copyToLocals(targets: readonly (Local | undefined)[], sources: readonly (Value | undefined)[], kept?: Value): string {
    if (targets.length === 0) return kept === undefined ? "" : this.value(kept).text;
    const written = new Set<Local>();
    const copies: [Local, Phrase][] = [];
    const before = (source: Value): Phrase => {
      const text = this.value(source);
      return written.size > 0 && this.locals.readsAny(source, written) ? this.saved(text) : text;
    };
    for (let index = 0; index < targets.length; index++) {
      const [target, source] = [targets[index], sources[index]];
      if (target === undefined || source === undefined || this.locals.isIn(source, target)) continue;
      copies.push([target, before(source)]);
      written.add(target);
    }
    const keptText = kept === undefined ? "" : before(kept).text;
    for (const [target, text] of copies) this.assignLocal(target, text);
    return keptText;
  }

  /** The same for joins, and for what an instruction changes in place. One without a source is only declared. */
  copyAll(targets: readonly Value[], sources: readonly (Value | undefined)[]): void {
    if (targets.length === 0) return;
    this.copyToLocals(
      targets.map((target) => this.locals.of(target)),
      sources,
    );
    for (const target of targets) this.declare(target);
  }

  pointerTo(value: Value): Phrase {
    const { text } = this.locals.of(value);
    return text.startsWith("(*") ? phrase(text.slice(2, -1)) : phrase(`&${text}`, Binds.prefix);
  }

  /** WGSL assigns to one component at a time. With `isExact`, the others are not even written back. */
  assignComponents(
    place: Phrase,
    type: Type,
    components: readonly number[] | null,
    value: Phrase,
    isExact: boolean,
  ): void {
    if (components === null || components.length === 1) {
      this.assign(components === null ? place.text : postfix(place, letters(components)).text, value, type);
      return;
    }
    const [first] = components;
    const end = first + components.length;
    if (isExact || components.some((component, index) => component !== first + index)) {
      const source = this.saved(value).text;
      for (const [index, component] of components.entries()) {
        this.line(`${postfix(place, letters([component])).text} = ${source}${letters([index])};`);
      }
      return;
    }
    const head = first > 0 ? [postfix(place, lettersBetween(0, first))] : [];
    const tail = end < type.rows ? [postfix(place, lettersBetween(end, type.rows))] : [];
    this.line(`${place.text} = ${call(this.declarations.type(type), [...head, value, ...tail]).text};`);
  }
}

import { continuesConditional, type Directive, opensConditional } from "../../front/tokens/directives.ts";
import { hasUnknownText, type Piece } from "./pieces.ts";
import { isBuiltInType, isFreeName, isKeyword } from "./vocabulary.ts";

/**
 * What the text so far proves about names, whatever is defined later. A name that it declares is not a macro that
 * mentions other names, or the declaration would be broken already. A fact lasts until its conditional group ends.
 */

export type Fact = "variable" | "function" | "struct" | "macro";

const SWIZZLE = /^([xyzw]{1,2}|[rgba]{1,2}|[stpq]{1,2})$/;
const LONGEST_SPARE_NAME = 3;
const MOST_SPARE_NAMES = 200;

export class Facts {
  private readonly known = new Set<string>();
  private readonly spare = new Set<string>();
  private readonly defined = new Set<string>();
  /** For each open conditional, what was learnt in its current group. */
  private readonly groups: (readonly [Set<string>, string])[][] = [];

  has(name: string, fact: Fact): boolean {
    return this.known.has(`${fact} ${name}`);
  }

  isType(name: string): boolean {
    return isBuiltInType(name) || this.has(name, "struct");
  }

  /** Short names that no later macro can have taken, the shortest first. */
  spareNames(): string[] {
    return [...this.spare].sort((a, b) => a.length - b.length);
  }

  read(pieces: readonly Piece[], index: number): void {
    const { kind, text, directive } = pieces[index];
    if (directive !== undefined) this.readDirective(directive);
    else if (kind === "hole") this.forgetAll();
    if (kind !== "name" || isKeyword(text)) return;

    const before = pieces[index - 1]?.text ?? "";
    const isCalled = pieces[index + 1].text === "(";
    if (before === "struct") this.add(this.known, `struct ${text}`);
    else if (this.isType(before)) this.add(this.known, `${isCalled ? "function" : "variable"} ${text}`);

    const isPlain = before === "." ? SWIZZLE.test(text) : this.isType(before) && !isCalled;
    const isWanted = text.length <= LONGEST_SPARE_NAME && this.spare.size < MOST_SPARE_NAMES;
    if (isPlain && isWanted && isFreeName(text) && !this.defined.has(text)) this.add(this.spare, text);
  }

  /** Whether a name is defined as a macro anywhere in the text so far, under any condition. */
  mayBeMacro(name: string): boolean {
    return this.defined.has(name);
  }

  private add(set: Set<string>, entry: string): void {
    if (set.has(entry)) return;
    set.add(entry);
    this.groups.at(-1)?.push([set, entry]);
  }

  private forgetAll(): void {
    this.known.clear();
    this.spare.clear();
  }

  private readDirective(directive: Directive): void {
    const { name } = directive;
    if (continuesConditional(directive) || name === "endif") {
      const group = this.groups.pop();
      if (group === undefined) this.forgetAll();
      for (const [set, entry] of group ?? []) set.delete(entry);
    }
    if (opensConditional(directive) || continuesConditional(directive)) this.groups.push([]);
    if (name === "include" || name === "pragma" || hasUnknownText(directive)) this.forgetAll();
    else if (name === "define" || name === "undef") this.readDefinition(directive);
  }

  private readDefinition({ name: verb, operands }: Directive): void {
    const [name, ...rest] = operands.map(({ value }) => value);
    if (name === undefined) return;
    this.defined.add(name);
    this.spare.delete(name);
    this.known.delete(`macro ${name}`);
    const isHarmless = (word: string): boolean =>
      /^[A-Za-z_]/.test(word) ? isBuiltInType(word) && !this.defined.has(word) : /^(\.?\d|[-+*/(),]$)/.test(word);
    // Only a constant is known to mention no name and to be no statement.
    const isConstant = /^\.?\d|\)/.test(rest.at(-1) ?? "") && rest.every(isHarmless);
    if (verb === "define" && isConstant) this.add(this.known, `macro ${name}`);
  }
}

/** Where a local variable of the generated code has its value. */
interface Definition {
  readonly lines: string[];
  readonly line: number;
}

/** A name or a literal that is not negative: nothing is gained by naming it again. */
const ATOM = /^(\w+|\d+\.\d+)$/;

const LITERAL = /^\(?-?(\d[\d.e+-]*n?|Infinity|NaN|true|false)\)?$/;

/** Each line is a variable on the stack. */
const MOST_HOISTED_LINES = 5000;

/** Collects the text of generated functions. All names in it are made here, so none comes from a shader. */
export class Writer {
  private readonly setUp: string[] = ["function setUp() {"];
  private readonly functions: string[][] = [this.setUp];
  private readonly definitions = new Map<string, Definition>();
  private readonly kept: string[] = [];
  private lines: string[] = [];
  private nextNumber = 0;
  /** Characters in the function that is being written. */
  length = 0;

  name(prefix: string): string {
    return prefix + this.nextNumber++;
  }

  /** Starts a function. The one before it can still be added to through the list that was returned for it. */
  open(name: string, parameters: string): string[] {
    this.lines = [`function ${name}(${parameters}) {`];
    this.length = 0;
    this.functions.push(this.lines);
    return this.lines;
  }

  /** Whether `setUp` can take more. */
  get canHoist(): boolean {
    return this.setUp.length < MOST_HOISTED_LINES;
  }

  /** Sends what `write` writes to `setUp`, which runs once for an instance, before any invocation. */
  hoist(write: () => void): void {
    const { lines, length } = this;
    this.lines = this.setUp;
    write();
    this.lines = lines;
    this.length = length;
  }

  /** Evaluates an object once in `setUp`, and keeps it in a variable that every function sees. */
  keep(expression: string): string {
    const name = this.name("kept");
    this.kept.push(`var ${name};\n`);
    this.setUp.push(`${name} = ${expression};`);
    return name;
  }

  /** Whether an operand is the same in every invocation: a literal, or a variable of `setUp`. */
  isFixed(text: string): boolean {
    return LITERAL.test(text) || this.definitions.get(text)?.lines === this.setUp;
  }

  line(text: string): void {
    this.lines.push(text);
    this.length += text.length;
  }

  /** Evaluates an expression once, and gives what to write for its value. */
  constant(expression: string): string {
    return ATOM.test(expression) ? expression : this.declare("const", expression);
  }

  /** Always a new name. */
  declare(keyword: "const" | "let", expression: string): string {
    const name = this.name("v");
    this.line(`${keyword} ${name} = ${expression};`);
    this.settle(name);
    return name;
  }

  /** Says that a variable has its final value from here on. */
  settle(name: string): void {
    this.definitions.set(name, { lines: this.lines, line: this.lines.length - 1 });
  }

  /** Whether `text` names a variable of another function than the one that is being written. */
  isOutOfReach(text: string): boolean {
    const definition = this.definitions.get(text);
    return definition !== undefined && definition.lines !== this.lines;
  }

  /** Adds a statement just after the place where a variable gets its value. */
  afterDefinition(name: string, statement: string): void {
    const definition = this.definitions.get(name);
    if (definition !== undefined) definition.lines[definition.line] += ` ${statement}`;
  }

  text(): string {
    return this.kept.join("") + this.functions.map((lines) => `${lines.join("\n")}\n}\n`).join("");
  }
}

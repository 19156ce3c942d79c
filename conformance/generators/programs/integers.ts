/**
 * Random programs on integers, each piece both as GLSL and as a closure that computes it. The closures share nothing
 * with the compiler, so they are an independent judge of lowering and raising.
 */

import { Random } from "../../harness/random.ts";

type Data = number | Data[];
type Frame = Map<string, Data>;
interface State {
  readonly locals: Frame;
  readonly globals: Frame;
  returned: number;
}
type Signal = "break" | "continue" | "return" | undefined;

interface Piece<Result> {
  readonly text: string;
  run(state: State): Result;
}
interface Cell {
  get(): Data;
  set(value: Data): void;
}
type Kind = "int" | "ivec3" | "Pair" | "array";
interface Named {
  readonly name: string;
  readonly kind: Kind;
  readonly isGlobal?: boolean;
  /** A loop's counter, which stays from 0 to 2 and is never assigned. */
  readonly isCounter?: boolean;
}
interface Routine {
  readonly name: string;
  readonly parameters: readonly (Named & { readonly direction: string })[];
  readonly body: Piece<Signal>;
}

const ZEROS: Record<Kind, Data> = { int: 0, ivec3: [0, 0, 0], Pair: [0, [0, 0, 0]], array: [0, 0, 0] };
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => (a + b) | 0,
  "-": (a, b) => (a - b) | 0,
  "*": Math.imul,
};

function partOf(whole: Cell, index: number): Cell {
  return {
    get: () => (whole.get() as Data[])[index],
    set: (value) => whole.set((whole.get() as Data[]).map((old, at) => (at === index ? value : old))),
  };
}

function sequence(pieces: readonly Piece<Signal>[]): Piece<Signal> {
  return {
    text: pieces.map(({ text }) => text).join("\n"),
    run(state) {
      for (const piece of pieces) {
        const signal = piece.run(state);
        if (signal !== undefined) return signal;
      }
      return undefined;
    },
  };
}

function effect(text: string, run: (state: State) => unknown): Piece<Signal> {
  return { text, run: (state) => void run(state) };
}

class Generator {
  private readonly random: Random;
  /** Keeps to what WebGL 1 allows. */
  private readonly legacy: boolean;
  private scope: Named[] = [];
  private readonly routines: Routine[] = [];
  private count = 0;

  constructor(seed: number, legacy: boolean) {
    this.random = new Random(seed, Number(legacy));
    this.legacy = legacy;
  }

  private below(bound: number): number {
    return this.random.below(bound);
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  private declarator({ name, kind }: Named): string {
    const precision = kind === "Pair" ? "" : this.pick(["", "", "", "mediump ", "lowp "]);
    return kind === "array" ? `${precision}int ${name}[3]` : `${precision}${kind} ${name}`;
  }

  private whole({ name, isGlobal }: Named): Piece<Cell> {
    return {
      text: name,
      run(state) {
        const frame = isGlobal ? state.globals : state.locals;
        return { get: () => frame.get(name) as Data, set: (value) => frame.set(name, value) };
      },
    };
  }

  private index(depth: number): Piece<number> {
    const counters = this.scope.filter(({ isCounter }) => isCounter);
    const choice = this.below(5);
    if (choice < 2 && counters.length > 0) {
      const { name } = this.pick(counters);
      const read = (state: State) => state.locals.get(name) as number;
      return choice === 0 ? { text: name, run: read } : { text: `2 - ${name}`, run: (state) => 2 - read(state) };
    }
    if (choice === 2 && !this.legacy && depth > 0) {
      const value = this.int(depth - 1);
      return { text: `${value.text} & 1`, run: (state) => value.run(state) & 1 };
    }
    const constant = this.below(3);
    return { text: String(constant), run: () => constant };
  }

  private place(depth: number): Piece<Cell> {
    const variable = this.pick(this.scope.filter(({ isCounter }) => !isCounter));
    const whole = this.whole(variable);
    if (variable.kind === "int") return whole;
    if (variable.kind === "Pair" && this.below(2) === 0) {
      return { text: `${whole.text}.a`, run: (state) => partOf(whole.run(state), 0) };
    }
    const list: Piece<Cell> =
      variable.kind === "Pair" ? { text: `${whole.text}.b`, run: (state) => partOf(whole.run(state), 1) } : whole;
    const index = this.index(depth);
    return { text: `${list.text}[${index.text}]`, run: (state) => partOf(list.run(state), index.run(state)) };
  }

  private bool(depth: number): Piece<boolean> {
    const choice = depth > 0 ? this.below(5) : 4;
    if (choice < 2) {
      const [a, b] = [this.bool(depth - 1), this.bool(depth - 1)];
      if (choice === 0) return { text: `(${a.text} && ${b.text})`, run: (state) => a.run(state) && b.run(state) };
      return { text: `(${a.text} || !${b.text})`, run: (state) => a.run(state) || !b.run(state) };
    }
    const [a, b] = [this.int(depth - 1), this.int(depth - 1)];
    return { text: `(${a.text} < ${b.text})`, run: (state) => a.run(state) < b.run(state) };
  }

  private assignment(depth: number): Piece<number> {
    const place = this.place(depth);
    const op = this.pick(["", "", "+", "-", "*"]);
    const source = this.int(depth - 1);
    return {
      text: `(${place.text} ${op}= ${source.text})`,
      run(state) {
        const cell = place.run(state);
        const value = source.run(state);
        cell.set(op === "" ? value : ARITHMETIC[op](cell.get() as number, value));
        return cell.get() as number;
      },
    };
  }

  private call(depth: number): Piece<number> {
    const { name, parameters, body } = this.pick(this.routines);
    const args = parameters.map(({ kind, direction }): Piece<Cell> => {
      if (kind !== "int") return this.whole(this.pick(this.scope.filter((each) => each.kind === kind)));
      if (direction !== "in") return this.place(depth - 1);
      const value = this.int(depth - 1);
      return { text: value.text, run: (state) => ({ get: () => value.run(state), set() {} }) };
    });
    return {
      text: `${name}(${args.map(({ text }) => text).join(", ")})`,
      run(state) {
        const inner: State = { locals: new Map(), globals: state.globals, returned: 0 };
        const cells = parameters.map((parameter, at) => {
          const cell = args[at].run(state);
          inner.locals.set(parameter.name, parameter.direction === "out" ? ZEROS[parameter.kind] : cell.get());
          return cell;
        });
        body.run(inner);
        for (const [at, parameter] of parameters.entries()) {
          if (parameter.direction !== "in") cells[at].set(inner.locals.get(parameter.name) as Data);
        }
        return inner.returned;
      },
    };
  }

  private int(depth: number): Piece<number> {
    const choice = depth > 0 ? this.below(12) : 8 + this.below(4);
    if (choice < 3) {
      const op = this.pick(["+", "-", "*"]);
      const [a, b] = [this.int(depth - 1), this.int(depth - 1)];
      return { text: `(${a.text} ${op} ${b.text})`, run: (state) => ARITHMETIC[op](a.run(state), b.run(state)) };
    }
    if (choice === 3) {
      const [test, a, b] = [this.bool(depth - 1), this.int(depth - 1), this.int(depth - 1)];
      return { text: `(${test.text} ? ${a.text} : ${b.text})`, run: (state) => (test.run(state) ? a : b).run(state) };
    }
    if (choice === 4) return this.assignment(depth);
    if (choice <= 6 && this.routines.length > 0) return this.call(depth);
    if (choice === 8) {
      const constant = this.below(9);
      return { text: String(constant), run: () => constant };
    }
    const place = this.place(depth);
    if (choice !== 7) return { text: place.text, run: (state) => place.run(state).get() as number };
    return {
      text: `${place.text}++`,
      run(state) {
        const cell = place.run(state);
        const before = cell.get() as number;
        cell.set((before + 1) | 0);
        return before;
      },
    };
  }

  private declaration(): Piece<Signal> {
    const variable: Named = {
      name: `v${this.count++}`,
      kind: this.pick(["int", "int", "int", "ivec3", "Pair", "array"]),
    };
    const value = variable.kind === "int" && this.below(5) > 0 ? this.int(this.below(3)) : null;
    this.scope.push(variable);
    const text = `${this.declarator(variable)}${value === null ? "" : ` = ${value.text}`};`;
    return effect(text, (state) => state.locals.set(variable.name, value?.run(state) ?? ZEROS[variable.kind]));
  }

  /** Of whole variables, which is how values come to overlap. */
  private copy(): Piece<Signal> {
    const kind = this.pick<Kind>(this.legacy ? ["int", "ivec3"] : ["int", "int", "ivec3", "Pair", "array"]);
    const candidates = this.scope.filter((each) => each.kind === kind);
    const target = this.whole(this.pick(candidates.filter(({ isCounter }) => !isCounter)));
    const source = this.whole(this.pick(candidates));
    if (kind !== "ivec3" || this.below(2) === 0) {
      return effect(`${target.text} = ${source.text};`, (state) => target.run(state).set(source.run(state).get()));
    }
    return effect(`${target.text}.zx = ${source.text}.xy;`, (state) => {
      const [x, y] = source.run(state).get() as number[];
      partOf(target.run(state), 2).set(x);
      partOf(target.run(state), 0).set(y);
    });
  }

  private block(depth: number, jumps: readonly Signal[]): Piece<Signal> {
    const outer = [...this.scope];
    const pieces = Array.from({ length: 1 + this.below(4) }, () => this.statement(depth, jumps));
    const jump = this.below(4) === 0 ? this.pick(jumps) : undefined;
    if (jump !== undefined) pieces.push(jump === "return" ? this.return() : { text: `${jump};`, run: () => jump });
    this.scope = outer;
    const body = sequence(pieces);
    return { text: `{\n${body.text}\n}`, run: body.run };
  }

  private return(): Piece<Signal> {
    const value = this.int(2);
    return {
      text: `return ${value.text};`,
      run(state) {
        state.returned = value.run(state);
        return "return";
      },
    };
  }

  private loop(depth: number): Piece<Signal> {
    const name = `i${this.count++}`;
    const form = this.legacy ? "counted" : this.pick(["counted", "for", "do"]);
    const test = form === "counted" ? null : this.bool(1);
    const step = form === "for" ? this.assignment(2) : null;
    this.scope.push({ name, kind: "int", isCounter: true });
    const body = this.block(depth - 1, ["break", "continue", "continue", "return"]);
    this.scope.pop();
    const more = test === null ? "" : ` && ${test.text}`;
    return {
      text:
        form === "do"
          ? `int ${name} = 0; do ${body.text} while (++${name} < 3${more});`
          : `for (int ${name} = 0; ${name} < 3${more}; ${step === null ? "" : `${step.text}, `}${name}++) ${body.text}`,
      run(state) {
        for (let round = 0; round < 3 && ((form === "do" && round === 0) || (test?.run(state) ?? true)); round++) {
          state.locals.set(name, round);
          const signal = body.run(state);
          if (signal === "return") return signal;
          if (signal === "break") break;
          step?.run(state);
        }
        return undefined;
      },
    };
  }

  private switch(depth: number, jumps: readonly Signal[]): Piece<Signal> {
    const selector = this.int(1);
    const labels = this.pick([
      [0, 1, 2],
      [2, -1, 0],
      [-1, 1],
      [3, 0, 1, -1],
    ]);
    const bodies = labels.map(() => this.block(depth - 1, [...jumps, "break", "break"]));
    const cases = labels.map((label, at) => `${label < 0 ? "default" : `case ${label}`}: ${bodies[at].text}`);
    return {
      text: `switch (${selector.text} & 3) {\n${cases.join("\n")}\n}`,
      run(state) {
        const value = selector.run(state) & 3;
        const first = labels.indexOf(labels.includes(value) ? value : -1);
        const signal = first < 0 ? undefined : sequence(bodies.slice(first)).run(state);
        return signal === "break" ? undefined : signal;
      },
    };
  }

  private statement(depth: number, jumps: readonly Signal[]): Piece<Signal> {
    const choice = this.below(depth > 0 ? 13 : 7);
    if (choice < 2) return this.declaration();
    if (choice < 4) return this.copy();
    if (choice < 7) {
      const assignment = this.assignment(1 + this.below(3));
      return effect(`${assignment.text};`, assignment.run);
    }
    if (choice < 9) return this.loop(depth);
    if (choice === 9 && !this.legacy) return this.switch(depth, jumps);
    const test = this.bool(this.below(3));
    const whenTrue = this.block(depth - 1, jumps);
    const whenFalse = this.below(2) === 0 ? this.block(depth - 1, jumps) : null;
    return {
      text: `if (${test.text}) ${whenTrue.text}${whenFalse === null ? "" : ` else ${whenFalse.text}`}`,
      run: (state) => (test.run(state) ? whenTrue : whenFalse)?.run(state),
    };
  }

  /** A hash of every variable in scope, so that no wrong value goes unseen. */
  private digest(): Piece<Signal> {
    const suffixes = { int: [""], ivec3: [".x", ".y", ".z"], array: ["[0]", "[1]", "[2]"] };
    const partsOf = ({ name, kind }: Named) =>
      (kind === "Pair" ? [".a", ".b[0]", ".b[1]", ".b[2]"] : suffixes[kind]).map((suffix) => name + suffix);
    const variables = [...this.scope];
    const steps = variables.flatMap(partsOf).map((part) => `hash = hash * 31 + ${part};`);
    return {
      text: `int hash = 0; ${steps.join(" ")} return hash;`,
      run: (state) => {
        const values = variables.flatMap((each) => [this.whole(each).run(state).get()].flat(2)) as number[];
        state.returned = values.reduce((hash, value) => (Math.imul(hash, 31) + value) | 0, 0);
        return "return";
      },
    };
  }

  private routine(name: string, globals: readonly Named[], parameters: Routine["parameters"]): string {
    this.scope = [...globals, ...parameters];
    const statements = Array.from({ length: 3 + this.below(4) }, () =>
      this.statement(this.routines.length, ["return"]),
    );
    const body = sequence([...statements, this.digest()]);
    this.routines.push({ name, parameters, body });
    const list = parameters.map((parameter) => `${parameter.direction} ${this.declarator(parameter)}`);
    return `int ${name}(${list.join(", ")}) {\n${body.text}\n}`;
  }

  program(): IntegerLibrary {
    const kinds: Kind[] = ["int", "ivec3", "Pair", "array"];
    const globals = kinds.map((kind): Named => ({ name: `g${kind}`, kind, isGlobal: true }));
    const parameter = (name: string) => ({
      name,
      kind: this.pick<Kind>(["int", ...kinds]),
      direction: this.pick(["in", "inout", "inout", "out"]),
    });
    const inputs = ["x", "y", "z"].map((name) => ({ name, kind: "int" as const, direction: "in" }));
    const source = [
      `${this.legacy ? "" : "#version 300 es\n"}precision highp float;\nprecision highp int;`,
      "struct Pair { int a; mediump int b[3]; };",
      ...globals.map((global) => `${this.declarator(global)};`),
      this.routine("leaf", globals, ["p", "q"].map(parameter)),
      this.routine("middle", globals, ["p", "q", "r"].map(parameter)),
      this.routine("top", globals, inputs),
    ].join("\n");
    const { body } = this.routines[2];
    return {
      source,
      top(args) {
        const locals: Frame = new Map(inputs.map(({ name }, at) => [name, args[at]]));
        const state = { locals, globals: new Map(globals.map(({ name, kind }) => [name, ZEROS[kind]])), returned: 0 };
        body.run(state);
        return state.returned;
      },
    };
  }
}

export interface IntegerLibrary {
  /** A library with `int top(int x, int y, int z)`. */
  readonly source: string;
  top(args: readonly number[]): number;
}

export function generateIntegerLibrary(seed: number, legacy: boolean): IntegerLibrary {
  return new Generator(seed, legacy).program();
}

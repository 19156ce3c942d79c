import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, link } from "../../src/api/index.ts";
import {
  createModule,
  type IrBuilder,
  type IrModule,
  type IrNode,
  runPasses,
  toIr,
  toProgram,
} from "../../src/api/ir.ts";
import { callFunction, renderFragment } from "../../src/api/run.ts";
import { build, ES3 } from "./support.ts";

function runScript(args: string[], input = ""): string {
  return execFileSync(process.execPath, ["--import", "tsx", ...args], { encoding: "utf8", input });
}

function runExample(name: string): string {
  return runScript([`examples/${name}.ts`]);
}

function moduleOf(source: string): IrModule {
  return toIr(build(source)).stages.fragment as IrModule;
}

describe("the examples", () => {
  test("a layered clear writes the layers from the base instance on", () => {
    const layers = ["0 0 0 0", "1 0.5 0 1", "1 0.5 0 1", "0 0 0 0"].map((color, layer) => `layer ${layer}: ${color}`);
    expect(runExample("ir-layered-clear")).toContain(layers.join("\n"));
  });

  test("a pass adds one member and replaces another", () => {
    const output = runExample("ir-struct-pass");
    expect(output).toContain("colour: 0.5 0.25 0 1");
    expect(output).not.toContain("intensity");
  });
});

test("the command shows the SSA form, and GLSL raised from it", () => {
  const input = "attribute vec4 p; void main() { vec4 q = p; q.xy *= 2.0; gl_Position = q; }";
  const dump = (step: string) =>
    runScript(["src/node/cli/bin.ts", "dump", "-", "--stage", "vertex", "--after", step], input);
  expect(dump("ssa")).toContain("%q.2: highp vec4 = insert .xy %q, ");
  expect(dump("raise")).toContain("vec4 q = p;\n  q.xy *= 2.0;\n  gl_Position = q;");
});

describe("building", () => {
  test("a WebGL 1 shader with a function, a loop and a branch", () => {
    const module = createModule({ stage: "fragment", version: "100" });
    const weights = module.declare({ name: "weights", type: "float[4]", storage: "uniform" });
    const parameters = [{ name: "x", type: "float" }];
    const positive = module.defineFunction({ name: "positive", returnType: "float", parameters }, (b, [x]) => {
      const zero = b.constant("float", 0);
      b.return(
        ...b.if(
          b.binary(">", x, zero),
          () => [x],
          () => [zero],
        ),
      );
    });
    module.defineFunction({ name: "main" }, (b) => {
      const [, total] = b.loop([b.constant("int", 0), b.constant("float", 0)], {
        test: ([i]) => b.binary("<", i, b.constant("int", 4)),
        body: ([i, sum]) => [i, b.binary("+", sum, b.call(positive, b.load(weights, [i])))],
        step: ([i, sum]) => [b.binary("+", i, b.constant("int", 1)), sum],
      });
      b.store(module.variable("gl_FragColor"), b.construct("vec4", b.call("sqrt", total)));
    });
    const program = toProgram([module]);
    expect(program.diagnostics).toEqual([]);
    const { pixels } = renderFragment(program, { width: 1, height: 1, uniforms: { weights: [4, -7, 2, 3] } });
    expect([...pixels]).toEqual([3, 3, 3, 3]);
  });

  test.each<[string, (b: IrBuilder, x: IrNode, module: IrModule) => unknown]>([
    ["`+` does not take vec2 and int", (b, x) => b.binary("+", x, b.constant("int", 1))],
    ["these 2 values do not make a vec3", (b) => b.constant("vec3", 1, 2)],
    ["there is no type `vce3`", (b) => b.constant("vce3", 1, 2, 3)],
    ["did you mean `normalize`", (b, x) => b.call("normalise", x)],
    ["`cross` does not take (vec2, vec2)", (b, x) => b.call("cross", x, x)],
    ["a vec2 has no components [2]", (b, x) => b.swizzle(x, "z")],
    ["there is no part of vec2 named `a`", (b, x) => b.extract(x, ["a"])],
    ["an operand must be a node of this module", (b) => b.unary("-", 1 as never)],
    [
      "`gl_FragCoord` cannot be written",
      (b, x, module) => b.store(module.variable("gl_FragCoord"), b.construct("vec4", x, x)),
    ],
    ["fragment shader named `gl_Position`", (_b, _x, module) => module.variable("gl_Position")],
    ["the second side must be (vec2), not ()", (b, x) => b.if(b.constant("bool", true), () => [x])],
    ["`a; b` is not a name", (_b, _x, module) => module.declare({ name: "a; b", type: "int", storage: "uniform" })],
  ])("a mistake is a TypeError: %s", (message, mistake) => {
    const module = createModule({ stage: "fragment", version: "300 es" });
    const define = () =>
      module.defineFunction(
        { name: "f", parameters: [{ name: "x", type: "vec2" }] },
        (b, [x]) => void mistake(b, x, module),
      );
    expect(define).toThrow(TypeError);
    expect(define).toThrow(message);
  });

  test("what the dialect lacks is a diagnostic", () => {
    const module = createModule({ stage: "fragment", version: "100" });
    module.declare({ name: "m", type: "mat2x3", storage: "uniform" });
    const program = toProgram([module]);
    expect(program.ok).toBe(false);
    expect(program.diagnostics[0]).toMatchObject({ file: "raised fragment shader", sourceLine: "uniform mat2x3 m;" });
  });

  test("wrong options are named", () => {
    expect(() => createModule({ stage: "fragment", version: "301" })).toThrow(/createModule: .*301/);
    expect(() => createModule({ stage: "pixel" as never, version: "100" })).toThrow("options.stage");
    expect(() => toIr({} as never)).toThrow("toIr: program must be");
    expect(() => toProgram([{} as never])).toThrow("stages[0] must be a module");
  });
});

describe("passes", () => {
  test("a node shows its kind, type, operands and place", () => {
    const seen: unknown[] = [];
    moduleOf(`${ES3}float f(float x) { return x * 2.0; }`).visit((node, cursor) => {
      if (node.kind !== "binary") return;
      const [x, two] = node.operands;
      seen.push(
        cursor.function.name,
        node.type,
        node.operation,
        x.name,
        two.value,
        node.location?.line,
        Object.keys(node),
      );
    });
    expect(seen).toEqual(["f", "float", "*", "x", [2], 4, []]);
  });

  test("a value can be wrapped, and the original program stays as it was", () => {
    const program = build(`${ES3}float f(float x) { float y = sqrt(x); return y + y; }`);
    const ir = toIr(program);
    const negate = {
      name: "negate",
      run: (module: IrModule) =>
        module.visit((node, { after, replace }) => {
          if (node.operation === "sqrt") replace(after.unary("-", node));
        }),
    };
    expect(runPasses(ir.stages.fragment as IrModule, [{ name: "nothing", run() {} }])).toBe(false);
    expect(runPasses(ir.stages.fragment as IrModule, [negate])).toBe(true);
    expect(callFunction(toProgram(ir), "f", [9]).value).toBe(-6);
    expect(callFunction(program, "f", [9]).value).toBe(6);
  });

  test("a pass that breaks the module is named", () => {
    const run = (module: IrModule) =>
      module.visit((node, cursor) => (node.kind === "binary" ? cursor.remove() : undefined));
    expect(() => runPasses(moduleOf(`${ES3}float f(float x) { return x * x; }`), [{ name: "careless", run }])).toThrow(
      "after the pass `careless`, in `f`, return: operand 1 is not visible here",
    );
  });

  test("fields change in constants, constructors and outer structs too", () => {
    const module = moduleOf(`${ES3} struct In { int gone; int kept; }; struct Out { In all[2]; };
      const Out table = Out(In[2](In(1, 2), In(3, 4)));
      int f(int i) { In made = In(i, 50); return table.all[i].kept + made.kept; }`);
    module.addField("In", { name: "added", type: "vec2" });
    expect(() => module.removeField("In", "kept")).toThrow("`f` still uses `In.kept`");
    module.removeField("In", "gone");
    expect(module.fieldsOf("In").map(({ name }) => name)).toEqual(["kept", "added"]);
    expect(callFunction(toProgram([module]), "f", [1]).value).toBe(54);
  });

  test("the options of the link carry over", () => {
    const source = "#version 300 es\nin float a; out float b; void main() { b = a; gl_Position = vec4(0); }";
    const options = { transformFeedbackVaryings: ["b"], attributeLocations: { a: 5 } };
    const program = link([compile(source, { stage: "vertex" })], options);
    const again = toProgram(toIr(program));
    expect(again.reflection).toEqual(program.reflection);
    expect(toGlsl(again).stages.vertex).toContain("b = a;");
  });

  test("a failed program gives failed results with its diagnostics", () => {
    const program = link([compile("void main() { x; }", { stage: "vertex" })]);
    const ir = toIr(program);
    expect(ir).toEqual({ ok: false, diagnostics: program.diagnostics, stages: {} });
    expect(toProgram(ir)).toMatchObject({ ok: false, diagnostics: program.diagnostics });
  });
});

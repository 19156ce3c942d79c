import { expect, test } from "vitest";
import { printModule } from "../../src/back/glsl/module.ts";
import { FLOAT } from "../../src/lang/types.ts";
import { createLiteral } from "../../src/tree/create.ts";
import { visitExpression, visitStatements } from "../../src/tree/visit.ts";
import { functionOf, LONG_IF, LONG_SUM, moduleOf } from "../support/modules.ts";

const withBody = (body) =>
  moduleOf(`#version 450
    float a, b, c; vec4 v[4]; int i, j;
    void take(float x, out float y, inout float z) {}
    void main() { ${body} }`);
const bodyOf = (module) => functionOf(module, "main").body;
const mainText = (module) => printModule(module).split("void main() ")[1].replace(/\s+/g, " ").trim();
const label = (node) => (node.kind === "variable" ? node.ref.name : node.op || node.kind);

test("enters and leaves in the order written", () => {
  const log = [];
  visitStatements(bodyOf(withBody("if (a < b) c = a;")), {
    enterStatement: (node) => void log.push(`(${node.kind}`),
    leaveStatement: () => void log.push(")"),
    enterExpression: (node) => void log.push(`[${label(node)}`),
    leaveExpression: () => void log.push("]"),
  });
  expect(log.join("")).toBe("(if[<[a][b]](expression[=[c][a]]))");
});

test("reaches every part of loops, switches and declarations", () => {
  const names = [];
  const body = "for (float k = a; k < b; c++) {} do { i++; } while (j > 0); switch (i) { case 1: { return; } }";
  visitStatements(withBody(body).statements, {
    enterExpression(node, cursor) {
      if (node.kind === "variable") names.push(`${cursor.function.name}:${node.ref.name}`);
    },
  });
  expect(names.join(" ")).toBe("main:a main:k main:b main:c main:i main:j main:i");
});

test("knows what is written, and that an index within it is not", () => {
  const written = [];
  visitStatements(bodyOf(withBody("v[i].x = a; take(a, b, v[j++].y); c++; a = modf(a, c);")), {
    enterExpression(node, cursor) {
      if (node.kind === "variable" && cursor.isWritten) written.push(node.ref.name);
    },
  });
  expect(written).toEqual(["v", "b", "v", "j", "c", "a", "c"]);
});

test("skips and stops", () => {
  const seen = [];
  const finished = visitStatements(bodyOf(withBody("a = sin(b) + c; i = j; b = a;")), {
    enterExpression(node) {
      seen.push(label(node));
      if (node.kind === "builtin") return "skip";
      return label(node) === "i" ? "stop" : undefined;
    },
  });
  expect(seen).toEqual(["=", "a", "+", "builtin", "c", "=", "i"]);
  expect(finished).toBe(false);
});

test("removes and inserts statements at any depth, and does not visit what it inserts", () => {
  const module = withBody("a++; if (a > b) { discard; b++; } c++;");
  const [extra] = bodyOf(withBody("i--;"));
  visitStatements(bodyOf(module), {
    enterStatement(node, cursor) {
      if (node.kind === "discard") cursor.remove();
      if (node.kind === "expression") cursor.insertAfter(extra);
    },
    enterExpression(node, cursor) {
      if (node.op === ">") cursor.insertBefore(extra, extra);
    },
  });
  expect(mainText(module)).toBe("{ a++; i--; i--; i--; if (a > b) { b++; i--; } c++; i--; }");
});

test("replaces operands and roots", () => {
  const module = withBody("float k = b; a = b * (c + b);");
  const visitor = {
    leaveExpression(node, cursor) {
      if (label(node) === "b") cursor.replace(createLiteral(FLOAT, [2], null, node));
    },
  };
  const root = bodyOf(module)[0].declarators[0].initializer;
  expect(visitExpression(root, visitor).constant).toEqual([2]);
  visitStatements(module.statements, visitor);
  expect(mainText(module)).toBe("{ float k = 2.0; a = 2.0 * (c + 2.0); }");
});

test.each([
  ["a sum of 20,000 terms", LONG_SUM, 20_000],
  ["2,000 else-ifs", LONG_IF, 2000],
])("walks %s", (_, source, expected) => {
  let count = 0;
  visitStatements(moduleOf(source).statements, {
    leaveExpression(node) {
      if (label(node) === "x") count++;
    },
  });
  expect(count).toBe(expected);
});

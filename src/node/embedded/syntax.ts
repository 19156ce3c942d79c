/** Reads a script: its marked templates, and its constants. */
import { createRequire } from "node:module";
import type * as Babel from "@babel/parser";

type File = ReturnType<typeof Babel.parse>;
export type Expression = Extract<File["program"]["body"][number], { type: "ExpressionStatement" }>["expression"];
export type Template = Extract<Expression, { type: "TemplateLiteral" }>;
export type ObjectExpression = Extract<Expression, { type: "ObjectExpression" }>;

/** Any node of the syntax tree, as far as a walk needs to know it. */
export interface SyntaxNode {
  readonly type: string;
  readonly start?: number | null;
  readonly end?: number | null;
}

export interface Script {
  /** Those tagged `glsl` or marked by a comment, in the order of the text. */
  readonly templates: readonly Template[];
  /** The initializer of each `const` whose name is declared nowhere else in the file. */
  readonly constants: ReadonlyMap<string, Expression>;
  parentOf(node: SyntaxNode): SyntaxNode | undefined;
  /** Each place where a variable of this name is read or assigned. */
  usesOf(name: string): readonly SyntaxNode[];
}

export function childOf(node: SyntaxNode | undefined, key: string): SyntaxNode | undefined {
  const child: unknown = node && Reflect.get(node, key);
  return isNode(child) ? child : undefined;
}

/** Of an identifier or a quoted key; of `a.b`, the last part. */
export function nameOf(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "MemberExpression") return nameOf(childOf(node, "property"));
  const name: unknown = node && Reflect.get(node, node.type === "StringLiteral" ? "value" : "name");
  return typeof name === "string" ? name : undefined;
}

function isNode(value: unknown): value is SyntaxNode {
  return typeof value === "object" && value !== null && typeof Reflect.get(value, "type") === "string";
}

function parse(code: string, path: string): File | undefined {
  const babel: typeof Babel = createRequire(import.meta.url)("@babel/parser");
  // `<T>x` is a cast in .ts, so JSX is off there.
  const language: Babel.ParserPlugin[] = /\.[cm]?ts$/i.test(path) ? ["typescript"] : ["typescript", "jsx"];
  try {
    return babel.parse(code, {
      sourceType: "unambiguous",
      errorRecovery: true,
      attachComment: false,
      plugins: [...language, "decorators-legacy"],
    });
  } catch {
    return undefined;
  }
}

const PATTERN_TYPES = new Set(["ArrayPattern", "ObjectPattern", "RestElement", "TSParameterProperty"]);
const BINDING_KEYS = new Set(["id", "params", "param", "local"]);

function isBinding(parent: SyntaxNode, key: string, grandparent: SyntaxNode | undefined): boolean {
  if (BINDING_KEYS.has(key) || PATTERN_TYPES.has(parent.type)) return true;
  if (parent.type === "AssignmentPattern") return key === "left";
  return key === "value" && grandparent?.type === "ObjectPattern";
}

/** `undefined` if the script is too broken to parse. */
export function readScript(code: string, path: string): Script | undefined {
  const file = parse(code, path);
  if (file === undefined) return undefined;
  const marks = (file.comments ?? []).filter(({ value }) => /^\*?\s*glsl\s*$/i.test(value));
  const markedStarts = new Set(marks.map(({ end = 0 }) => end + code.slice(end).search(/\S/)));
  const parents = new Map<SyntaxNode, SyntaxNode>();
  const templates: Template[] = [];
  const constants = new Map<string, Expression>();
  const uses = new Map<string, SyntaxNode[]>();
  const bindingCounts = new Map<string, number>();

  const visit = (node: SyntaxNode, parent: SyntaxNode, key: string): void => {
    parents.set(node, parent);
    const name = node.type === "Identifier" ? nameOf(node) : undefined;
    if (name !== undefined && isBinding(parent, key, parents.get(parent))) {
      bindingCounts.set(name, (bindingCounts.get(name) ?? 0) + 1);
      const isConstant = Reflect.get(parents.get(parent) ?? {}, "kind") === "const";
      const initializer = childOf(parent, "init");
      if (isConstant && initializer !== undefined) constants.set(name, initializer as Expression);
    } else if (name !== undefined && key !== "key" && key !== "property") {
      const earlier = uses.get(name);
      if (earlier === undefined) uses.set(name, [node]);
      else earlier.push(node);
    }
    if (node.type !== "TemplateLiteral") return;
    const tag = key === "quasi" ? childOf(parent, "tag") : undefined;
    if (nameOf(tag) === "glsl" || markedStarts.has((tag ?? node).start ?? -1)) templates.push(node as Template);
  };

  const waiting: SyntaxNode[] = [file.program];
  for (let parent = waiting.pop(); parent !== undefined; parent = waiting.pop()) {
    for (const [key, value] of Object.entries(parent)) {
      for (const node of Array.isArray(value) ? value : [value]) {
        if (!isNode(node)) continue;
        visit(node, parent, key);
        waiting.push(node);
      }
    }
  }
  for (const [name, count] of bindingCounts) if (count > 1) constants.delete(name);
  templates.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  return { templates, constants, parentOf: (node) => parents.get(node), usesOf: (name) => uses.get(name) ?? [] };
}

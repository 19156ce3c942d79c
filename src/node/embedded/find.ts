/** Finds the shaders in a JavaScript or TypeScript file: templates tagged `glsl`, or marked by a comment that says so. */
import type { Diagnostic } from "../../base/diagnostics.ts";
import type { Stage } from "../../lang/stages.ts";
import { looseTemplates } from "./broken.ts";
import { fillHoles, type Hole, STAND_IN } from "./holes.ts";
import { Document, MappedText, type Piece } from "./mapped-text.ts";
import { mayEmbed } from "./marks.ts";
import { HOLE, hasMain, scan } from "./scan.ts";
import { inferStage } from "./stage.ts";
import {
  childOf,
  type Expression,
  nameOf,
  type ObjectExpression,
  readScript,
  type Script,
  type SyntaxNode,
  type Template,
} from "./syntax.ts";
import { Evaluator, rangeOf, TRANSPARENT_TYPES } from "./values.ts";

export interface EmbeddedShader {
  /** Offsets in the script of what is between the backticks. */
  readonly start: number;
  readonly end: number;
  /** As JavaScript reads it, with constants filled in and stand-ins for what is unknown. */
  readonly text: string;
  readonly holes: readonly Hole[];
  readonly stage: Stage | undefined;
  /** From a `defines` beside it in an object, as three has. */
  readonly defines: Record<string, string>;
  /** The script may add text or macros that we cannot see. */
  readonly isOpen: boolean;
  /** It has a `main`, and nothing about it is unknown. */
  readonly isWhole: boolean;
  toScript(offset: number): number;
  fromScript(offset: number): number | undefined;
  /** Moves diagnostics of `text`, compiled under the script's name, to their places in the script. */
  relocate(diagnostics: readonly Diagnostic[]): Diagnostic[];
}

interface Context {
  readonly name: string | undefined;
  readonly defines: Record<string, string>;
  readonly isOpen: boolean;
  /** A call or a tag may take away the blanks at its start. */
  readonly mayBeTrimmed: boolean;
}

export { isScript, mayEmbed } from "./marks.ts";

function createShader(
  path: string,
  start: number,
  end: number,
  pieces: readonly Piece[],
  context: Context,
): EmbeddedShader {
  const written = new MappedText(path, pieces);
  const blanks = context.mayBeTrimmed ? /^\s+(?=#\s*version)/.exec(written.text)?.[0].length : undefined;
  const cooked = blanks === undefined ? written : new MappedText(path, written.slice(blanks, written.text.length));
  const { mapped, holes } = fillHoles(cooked);
  const tokens = scan(mapped.text);
  const { name, defines, isOpen } = context;
  return {
    start,
    end,
    text: mapped.text,
    holes,
    stage: inferStage(tokens, name),
    defines,
    isOpen,
    isWhole: hasMain(tokens) && holes.length === 0 && !isOpen,
    toScript: (offset) => cooked.originAt(mapped.originAt(offset)[1])[1],
    fromScript: (offset) => {
      const inCooked = offset >= start && offset <= end ? cooked.offsetOf(offset) : undefined;
      return inCooked === undefined ? undefined : mapped.offsetOf(inCooked);
    },
    relocate: (diagnostics) => cooked.relocate(mapped.relocate(diagnostics)),
  };
}

/** The macros of an object's `defines`, and whether it may have others. */
function definesIn(object: ObjectExpression, document: Document, script: Script): [Record<string, string>, boolean] {
  const property = object.properties.find((each) => nameOf(childOf(each, "key")) === "defines");
  if (property === undefined) return [{}, false];
  const written = childOf(property, "value");
  const value = written?.type === "Identifier" ? script.constants.get(nameOf(written) ?? "") : written;
  if (value?.type !== "ObjectExpression") return [{}, true];
  const defines = new Map<string, string>();
  let hasUnknown = false;
  for (const entry of (value as ObjectExpression).properties) {
    const name = entry.type === "ObjectProperty" && !entry.computed ? nameOf(entry.key) : undefined;
    if (entry.type !== "ObjectProperty" || name === undefined || !/^[A-Za-z_]\w*$/.test(name)) {
      hasUnknown = true;
    } else if (entry.value.type === "BooleanLiteral") {
      if (entry.value.value) defines.set(name, "true");
    } else {
      const pieces = new Evaluator(document, script).textOf(entry.value as Expression);
      const text = pieces.map((piece) => piece.text).join("");
      const isKnown = !text.includes(HOLE) && !/[\r\n]|\/\*/.test(text);
      defines.set(name, isKnown ? text : STAND_IN);
      hasUnknown ||= !isKnown;
    }
  }
  return [Object.fromEntries(defines), hasUnknown];
}

/** Whether the script goes on to join this text with other text, or to change it. */
function isWorkedOn(node: SyntaxNode, script: Script): boolean {
  const parent = script.parentOf(node);
  if (parent?.type === "MemberExpression") return !/^(trim\w*|length)$/.test(nameOf(parent) ?? "");
  if (parent?.type === "AssignmentExpression") return Reflect.get(parent, "operator") !== "=";
  if (parent?.type === "CallExpression") {
    return /^(replace|replaceAll|concat)$/.test(nameOf(childOf(parent, "callee")) ?? "");
  }
  return /^(BinaryExpression|TemplateLiteral|ArrayExpression)$/.test(parent?.type ?? "");
}

function mayTrim(node: SyntaxNode | undefined): boolean {
  if (node?.type === "TaggedTemplateExpression") return true;
  const method = node?.type === "CallExpression" ? childOf(node, "callee") : node;
  return method?.type === "MemberExpression" && /^trim(Start|Left)?$/.test(nameOf(method) ?? "");
}

function contextOf(template: Template, document: Document, script: Script): Context {
  let node: SyntaxNode = template;
  let holder = script.parentOf(node);
  let mayBeTrimmed = false;
  while (holder !== undefined && (mayTrim(holder) || TRANSPARENT_TYPES.has(holder.type))) {
    mayBeTrimmed ||= mayTrim(holder);
    node = holder;
    holder = script.parentOf(node);
  }
  if (holder?.type === "JSXExpressionContainer") holder = script.parentOf(holder);
  const name = ["id", "key", "left", "name"].map((key) => nameOf(childOf(holder, key))).find(Boolean);
  // A shader in a variable is put to use wherever that is named.
  const uses = [node, ...(holder?.type === "VariableDeclarator" ? script.usesOf(name ?? "") : [])];
  const objects = uses.flatMap((use) => {
    const property = script.parentOf(use);
    const object = property?.type === "ObjectProperty" ? script.parentOf(property) : undefined;
    return object?.type === "ObjectExpression" ? (object as ObjectExpression) : [];
  });
  const [defines, hasUnknown] = objects.length > 0 ? definesIn(objects[0], document, script) : [{}, false];
  mayBeTrimmed ||= uses.some((use) => mayTrim(script.parentOf(use)));
  return { name, defines, isOpen: hasUnknown || uses.some((use) => isWorkedOn(use, script)), mayBeTrimmed };
}

/** Never throws: of a script that does not parse, it gives the templates that it can make out. */
export function findEmbedded(code: string, path: string): EmbeddedShader[] {
  if (!mayEmbed(code)) return [];
  const document = new Document(path, code);
  const script = readScript(code, path);
  if (script === undefined) {
    return looseTemplates(document).map(({ start, end, pieces, name }) =>
      createShader(path, start, end, pieces, { name, defines: {}, isOpen: true, mayBeTrimmed: true }),
    );
  }
  return script.templates.map((template) => {
    const [start, end] = rangeOf(template);
    const pieces = new Evaluator(document, script).textOf(template);
    return createShader(path, start + 1, end - 1, pieces, contextOf(template, document, script));
  });
}

import type { SourceFile } from "../../base/sources.ts";
import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { hasFields, type NumericType, numericType, type Type, typeName } from "../../lang/types.ts";
import { offeredOverloads } from "./built-ins.ts";
import { createSignature, functionSignature, overloadSignature } from "./describe.ts";
import { documentationOf } from "./documentation.ts";
import type { Entity } from "./entities.ts";
import { type CodeToken, openAfter } from "./file-tokens.ts";
import { lookUp, typeBefore, typeOfName } from "./inference.ts";
import type { Place } from "./places.ts";
import type { Signature, SignatureHelp } from "./results.ts";
import type { ShaderIndex } from "./shader-index.ts";

function signaturesOf(index: ShaderIndex, entity: Entity): Signature[] {
  const { name, meaning } = entity;
  if (meaning.kind === "function") return [functionSignature(meaning.declared, index.dialect, documentationOf(entity))];
  if (meaning.kind === "builtInFunction") return meaning.overloads.map(overloadSignature);
  let parameters: string[] | undefined;
  if (meaning.kind === "macro") {
    parameters = meaning.definitions.at(-1)?.parameters?.map(({ text }) => text);
  } else if (meaning.kind === "type" && hasFields(meaning.type)) {
    parameters = meaning.type.fields.map((field) => `${typeName(field.type)} ${field.name}`);
  }
  return parameters === undefined ? [] : [createSignature(name, parameters, documentationOf(entity))];
}

/** A vector can be made of any parts that fill it; these are the usual ones. */
function vectorSignatures({ name, rows, scalar }: Type): Signature[] {
  const letters = [..."xyzw".slice(0, rows)];
  const scalars = letters.map((letter) => `${scalar} ${letter}`);
  const leading = (count: number): string[] => [
    `${name.replace(/\d$/, String(count))} ${letters.slice(0, count).join("")}`,
    ...scalars.slice(count),
  ];
  const forms = [scalars, [`${scalar} all`], ...[2, 3].filter((count) => count < rows).map(leading)];
  return forms.map((parameters) => createSignature(name, parameters, ""));
}

function matrixSignatures({ name, rows, columns, scalar }: NumericType): Signature[] {
  const column = typeName(numericType(scalar, rows));
  const byColumn = Array.from({ length: columns }, (_, position) => `${column} column${position}`);
  const byElement = Array.from(
    { length: columns * rows },
    (_, position) => `${scalar} c${Math.floor(position / rows)}r${position % rows}`,
  );
  return [byColumn, byElement, [`${scalar} diagonal`]].map((parameters) => createSignature(name, parameters, ""));
}

function candidatesFor(index: ShaderIndex, file: SourceFile, callee: CodeToken): Signature[] {
  const type = KEYWORDS.get(callee.text)?.type;
  if (type?.kind === "vector") return vectorSignatures(type);
  if (type?.kind === "matrix") return matrixSignatures(type);
  const macros = index.meaningsOf(file, callee).filter(({ meaning }) => meaning.kind === "macro");
  const ofMacros = macros.flatMap((macro) => signaturesOf(index, macro));
  if (ofMacros.length > 0) return ofMacros;
  const declared = lookUp(index, callee.text, { file, offset: callee.start });
  const builtIns = offeredOverloads(callee.text, index.dialect).map(overloadSignature);
  return [...declared.flatMap((entity) => signaturesOf(index, entity)), ...builtIns];
}

/** The commas of a call, up to the token `last`. */
function commasOf(open: CodeToken, last: CodeToken): CodeToken[] {
  const commas: CodeToken[] = [];
  for (let token: CodeToken | null = last; token !== null && token !== open; token = token.previous) {
    if (token.text === "," && token.opener === open) commas.push(token);
  }
  return commas.reverse();
}

/** That which the compiler chose, or else the first that fits the most of the arguments so far. */
function bestOf(signatures: readonly Signature[], chosen: string | undefined, given: (Type | undefined)[]): number {
  const scores = signatures.map(({ label, parameters }) => {
    const fitting = given.filter((type, position) => {
      const parameter = label.slice(...(parameters[position] ?? [0, 0]));
      return type !== undefined && parameter.split(" ").includes(typeName(type));
    });
    if (parameters.length < given.length && given.length > 1) return -1;
    return label === chosen ? Number.POSITIVE_INFINITY : fitting.length;
  });
  return scores.indexOf(Math.max(...scores));
}

export function signatureHelpAt(index: ShaderIndex, { file, offset }: Place): SignatureHelp | undefined {
  const last = index.tokensOf(file).before(offset);
  for (let open = openAfter(last); last !== null && open !== null && open.text !== "{"; open = open.opener) {
    const callee = open.previous;
    const signatures = open.text === "(" && callee?.kind === "name" ? candidatesFor(index, file, callee) : [];
    if (callee === null || signatures.length === 0) continue;
    const given = commasOf(open, last).map((comma) => typeBefore(index, file, comma));
    const recorded = index.recordedAt({ file, offset: callee.start });
    const chosen = recorded.length === 1 ? signaturesOf(index, recorded[0])[0]?.label : undefined;
    const current = last.kind === "name" && last.opener === open ? typeOfName(index, file, last) : undefined;
    const activeSignature = bestOf(signatures, chosen, [...given, current]);
    return { signatures, activeSignature, activeParameter: given.length };
  }
  return undefined;
}

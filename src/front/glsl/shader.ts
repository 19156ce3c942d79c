import { Feature, type Requirement } from "../../lang/requirements.ts";
import type { Stage } from "../../lang/stages.ts";
import { arrayType, UNSIZED } from "../../lang/types.ts";
import { findMissingBodies, findRecursion } from "../../tree/call-graph.ts";
import type { Module } from "../../tree/nodes.ts";
import { findMain } from "../../tree/queries.ts";
import type { Preprocessor } from "../preprocess/preprocessor.ts";
import { END } from "../words.ts";
import { parseGlobal } from "./declarations.ts";
import { checkFragmentOutputs } from "./fragment-outputs.ts";
import { Parser } from "./parser.ts";
import { setBuiltInPrecisions } from "./precision.ts";
import { readEach } from "./recovery.ts";
import { checkFlagLoops } from "./webgl.ts";

/** Reads a whole GLSL shader. */

const STAGE_REQUIREMENTS: Readonly<Record<Stage, Requirement>> = {
  vertex: "",
  "tess-control": Feature.tessellation,
  "tess-evaluation": Feature.tessellation,
  geometry: Feature.geometry,
  fragment: "",
  compute: Feature.compute,
};

const START = { start: 0, end: 1 };

/** Gives local arrays the size that their indices ask for, and earlier references the size that came later. */
function settleSizes(parser: Parser): void {
  for (const variable of parser.unsizedLocals) {
    const { type, highestIndices } = variable;
    if (type.kind === "array" && type.length === UNSIZED)
      variable.type = arrayType(type.element, (highestIndices?.get("") ?? 0) + 1);
  }
  for (const reference of parser.unsizedReferences) {
    if (reference.kind === "variable") reference.type = reference.ref.type;
  }
}

/** A browser knows that a stage has one unit, and so refuses at once what others leave to the linker. */
function checkAsWholeStage(parser: Parser): void {
  const { module, reporter } = parser;
  checkFlagLoops(parser);
  if (findMain(module) === undefined) {
    parser.error(
      "missing-main",
      START,
      "this shader has no `void main()`",
      "to check a file of functions alone, mark it as a library",
    );
  }
  if (parser.prototyped.size === 0) return;
  for (const error of findMissingBodies(module, module.functions)) reporter.add(error);
}

function checkWhole(parser: Parser, isLibrary: boolean): void {
  const { dialect, module } = parser;
  if (dialect.stage === "fragment") checkFragmentOutputs(parser);
  if (parser.interlockCalls.length === 1) {
    parser.error("misplaced-call", findMain(module) ?? START, "`main` begins an interlock, but does not end it");
  }
  // With no prototype, a function can call only itself and those above it.
  const mayRecurse = parser.prototyped.size > 0 || module.functions.some((declared) => declared.calls.has(declared));
  const recursion = dialect.es && mayRecurse ? findRecursion(module) : null;
  if (recursion !== null) parser.reporter.add(recursion);
  // After a syntax error, `main` or a body may merely have been skipped.
  if (dialect.webgl && !isLibrary && parser.reporter.errorCount === 0) checkAsWholeStage(parser);
}

export function parseShader(
  preprocessor: Preprocessor,
  isLibrary: boolean,
  parser: Parser = new Parser(preprocessor),
): Module {
  const { module, dialect, reporter } = parser;
  setBuiltInPrecisions(parser);
  parser.advance();
  // Every `#extension` has been read by now.
  if (
    !parser.require(
      STAGE_REQUIREMENTS[dialect.stage],
      preprocessor.versionDirective ?? START,
      `a ${dialect.stage} shader`,
    )
  )
    return module;
  const mayBeEmpty = isLibrary || (!dialect.es && preprocessor.versionDirective !== null);
  if (parser.word === END && !mayBeEmpty && reporter.errorCount === 0)
    parser.error("empty-source", START, "this shader has no code");
  readEach(parser, "end", module.statements, parseGlobal);
  settleSizes(parser);
  checkWhole(parser, isLibrary);
  for (const pragma of preprocessor.pragmas) module.pragmas.push(pragma);
  module.allOutputsInvariant = preprocessor.allOutputsInvariant;
  return module;
}

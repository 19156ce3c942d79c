import { Flag } from "../../lang/qualifiers.ts";
import type { LinkedStage } from "../../link/program.ts";
import type { UserFunction, Variable } from "../../tree/nodes.ts";
import { findMain } from "../../tree/queries.ts";
import { visitStatements } from "../../tree/visit.ts";
import type { Linter } from "./linter.ts";

/** What the code that can run does. */
interface Deeds {
  readonly written: Set<Variable>;
  /** It discards, or calls a built-in for its effect, and so may have a purpose with no output. */
  hasOtherEffects: boolean;
}

function deedsOf({ reachable }: LinkedStage): Deeds {
  const deeds: Deeds = { written: new Set(), hasOtherEffects: false };
  for (const { body } of reachable) {
    visitStatements(body ?? [], {
      enterStatement({ kind }) {
        deeds.hasOtherEffects ||= kind === "discard" || kind === "demote";
      },
      enterExpression(node, { isWritten }) {
        if (node.kind === "variable" && isWritten) deeds.written.add(node.ref);
        deeds.hasOtherEffects ||= node.kind === "builtin" && /^(image|atomic)/.test(node.ref.name);
      },
    });
  }
  return deeds;
}

function checkParameters(linter: Linter, subject: UserFunction): void {
  for (const parameter of subject.parameters) {
    if ((parameter.flags & (Flag.out | Flag.in | Flag.Written)) !== Flag.out || parameter.name === "") continue;
    const message = `the \`out\` parameter \`${parameter.name}\` is never written`;
    linter.warn("unwritten-output", parameter, message, "the caller's variable is overwritten with an undefined value");
  }
}

function nextStage({ program, stage }: Linter): LinkedStage | undefined {
  return program.stages[program.stages.indexOf(stage) + 1];
}

function isReadLater({ program }: Linter, output: Variable): boolean {
  if (program.captures.some(({ variable }) => variable === output)) return true;
  return program.varyings.some((pair) => pair.output === output && pair.consumer.active.has(pair.input));
}

function checkDeclaredOutput(linter: Linter, output: Variable): void {
  const next = nextStage(linter);
  // One that nobody reads does no harm.
  if (next !== undefined && !isReadLater(linter, output)) return;
  const note = next && `the ${next.module.stage} shader reads it, and gets an undefined value`;
  const message = `the output \`${output.name || output.type.name}\` is never written`;
  linter.warn("unwritten-output", output, message, note);
}

function needsPosition(linter: Linter, declared: readonly Variable[]): boolean {
  const { dialect } = linter.stage.module;
  const next = nextStage(linter);
  if (linter.program.captures.length > 0) return false;
  // Without transform feedback or a stage between, the outputs can only go to the rasterizer.
  if (dialect.es && dialect.version.number === 100) return true;
  if (next === undefined) return dialect.webgl && declared.length === 0;
  return (
    next.module.stage === "fragment" && (declared.length === 0 || declared.some((each) => isReadLater(linter, each)))
  );
}

export function checkOutputs(linter: Linter): void {
  for (const subject of linter.functions) checkParameters(linter, subject);
  const { module, library } = linter.stage;
  const main = findMain(module);
  if (main === undefined || library) return;
  const { written, hasOtherEffects } = deedsOf(linter.stage);
  const outputs = module.globals.filter(({ storage }) => storage === "out");
  const declared = outputs.filter(({ flags, type }) => !(flags & Flag.BuiltIn) && !type.name.startsWith("gl_"));
  for (const output of declared) {
    if (!written.has(output) && !(output.flags & Flag.in)) checkDeclaredOutput(linter, output);
  }
  // An empty `main` is a stand-in, as in a pass that writes only depth.
  if (hasOtherEffects || main.body?.length === 0 || [...written].some(({ storage }) => storage === "buffer")) return;
  const writtenNames = outputs.filter((output) => written.has(output)).map(({ name }) => name);
  if (module.stage === "vertex" && !writtenNames.includes("gl_Position") && needsPosition(linter, declared)) {
    linter.warn("unwritten-output", main, "`gl_Position` is never written", "nothing will be drawn");
  } else if (module.stage === "fragment" && declared.length === 0 && writtenNames.length === 0) {
    linter.warn("unwritten-output", main, "this fragment shader writes no colour");
  }
}

import { createDiagnostic, type Diagnostic } from "../../../base/diagnostics.ts";
import { Flag } from "../../../lang/qualifiers.ts";
import type { Stage } from "../../../lang/stages.ts";
import { arrayType, FLOAT, INT, type StructType, structType, type Type } from "../../../lang/types.ts";
import { blockOf, findGlobal } from "../../../link/declarations.ts";
import { constantExpression } from "../../../ssa/constants.ts";
import { binaryOf, declarationOf, indexOf, plainAssignmentOf, UNWRITTEN } from "../../../ssa/raise/trees.ts";
import { cloneModule } from "../../../tree/clone.ts";
import { createReference, createVariable } from "../../../tree/create.ts";
import type { Expression, Module, Statement, UserFunction, Variable } from "../../../tree/nodes.ts";
import { type Cursor, visitStatements } from "../../../tree/visit.ts";
import { Agreements, LEGACY_ATTRIBUTE, LEGACY_VARYING, StandIns } from "./stand-ins.ts";
import { beforeHandingOn, builtInCall } from "./trees.ts";

/** What a target lacks beyond the built-ins of fixed-function OpenGL. */
export interface LegacyTarget {
  /** Whether it has the compatibility profile, and so keeps those built-ins. */
  readonly isCompatible: boolean;
  /** Whether it has one of the other built-in uniforms, `gl_DepthRange` and `gl_NumSamples`. */
  hasUniform(name: string): boolean;
  readonly hasClipDistances: boolean;
}

type Uses = Pick<UserFunction, "globals">;

const CLAMPED_COLORS = ["tepui_FrontColor", "tepui_FrontSecondaryColor"];

function isReplaced({ name, storage, flags }: Variable, target: LegacyTarget): boolean {
  if ((flags & Flag.BuiltIn) === 0) return false;
  if (name === "gl_DepthRange" || name === "gl_NumSamples") return !target.hasUniform(name);
  return !target.isCompatible && (storage === "uniform" || LEGACY_ATTRIBUTE.test(name) || LEGACY_VARYING.test(name));
}

/** Whether `replaceLegacy` may have anything to do. */
export function mayUseLegacy({ globals, dialect }: Module, target: LegacyTarget): boolean {
  return (!target.isCompatible && dialect.offers("compat")) || globals.some((variable) => isReplaced(variable, target));
}

class Replacer {
  readonly warnings: Diagnostic[] = [];
  readonly standIns: StandIns;
  readonly module: Module;
  private readonly target: LegacyTarget;

  constructor(original: Module, standIns: StandIns, target: LegacyTarget) {
    this.standIns = standIns;
    this.target = target;
    this.module = cloneModule(original, {
      variable: (variable) => (isReplaced(variable, target) ? this.standInFor(variable, original.stage) : undefined),
      type: (type) =>
        type.name === "gl_PerVertex" ? this.modernPerVertex(type as StructType) : standIns.structs.get(type),
    });
    visitStatements(this.module.statements, { leaveExpression: (node, cursor) => this.replace(node, cursor) });
  }

  private standInFor({ name, storage, flags }: Variable, stage: Stage): Variable {
    if (storage === "uniform" || (storage === "in" && stage === "vertex")) return this.standIns.plain(name);
    const variable = this.standIns.varying(name, storage as "in" | "out");
    if (variable.storage === "out") variable.flags |= flags & Flag.precise;
    return variable;
  }

  private modernPerVertex(block: StructType): StructType {
    const fields = block.fields.filter(({ name }) => this.target.isCompatible || !LEGACY_VARYING.test(name));
    return fields.length === block.fields.length ? block : structType(block.name, fields, "block");
  }

  private use(variable: Variable, owner: Uses | null): Expression {
    (owner ?? this.module.startup).globals.add(variable);
    return createReference(variable, UNWRITTEN);
  }

  private replace(node: Expression, cursor: Cursor): void {
    if (this.target.isCompatible) return;
    const { standIns } = this;
    if (node.kind === "builtin" && node.ref.name === "ftransform") {
      const [matrix, vertex] = ["gl_ModelViewProjectionMatrix", "gl_Vertex"].map((name) =>
        this.use(standIns.plain(name), cursor.function),
      );
      cursor.replace(binaryOf(node.type, "*", matrix, vertex));
    } else if (node.kind === "member" && node.operands[0].kind === "index" && LEGACY_VARYING.test(node.ref.name)) {
      const [vertices, index] = node.operands[0].operands;
      const storage = vertices.kind === "variable" && vertices.ref.storage === "out" ? "out" : "in";
      cursor.replace(
        indexOf(this.use(standIns.varying(node.ref.name, storage, vertices.type), cursor.function), index),
      );
    } else if (
      node.kind === "variable" &&
      node.ref.storage === "global" &&
      /^tepui_Back/.test(node.ref.name) &&
      this.warnings.length === 0
    ) {
      const message = "the colours of back faces are dropped, as when two-sided colouring is off";
      const where = { ...node, sources: cursor.function?.sources ?? this.module.sources };
      this.warnings.push(createDiagnostic("warning", "legacy-state", where, message, ["choose by `gl_FrontFacing`"]));
    }
  }

  /** Declares what the next stage reads, even if this one never names it. */
  feed(next: Replacer): void {
    for (const input of next.standIns.variables.values()) {
      if (input.storage !== "in") continue;
      const name = input.name.replace(/^tepui_(\w+?)(_\w{4})?$/, "gl_$1");
      const vertices =
        this.module.stage === "tess-control" ? arrayType(FLOAT, this.module.outputLayout.vertices ?? 1) : undefined;
      this.standIns.varying(name, "out", vertices);
    }
  }

  private clipDistances(): Variable {
    const { module } = this;
    const type: Type = arrayType(FLOAT, module.dialect.device.limits.maxClipPlanes);
    const distances =
      findGlobal(module, "gl_ClipDistance") ??
      createVariable("gl_ClipDistance", type, "out", { ...UNWRITTEN, sources: module.sources });
    distances.type = type;
    distances.flags |= Flag.BuiltIn | Flag.Used | Flag.Written;
    if (!module.globals.includes(distances)) module.globals.push(distances);
    return distances;
  }

  private clipStatements(vertex: Variable, owner: Uses): Statement[] {
    const distances = this.clipDistances();
    const planes = this.standIns.plain("gl_ClipPlane");
    return Array.from({ length: distances.type.size }, (_, plane) => {
      const [distance, equation] = [distances, planes].map((each) =>
        indexOf(this.use(each, owner), constantExpression(INT, [plane])),
      );
      return plainAssignmentOf(distance, builtInCall("dot", [this.use(vertex, owner), equation], UNWRITTEN));
    });
  }

  /** What fixed-function OpenGL does to a vertex before it is rasterized: it clamps colours, and clips by planes. */
  finishVertices(): void {
    const { variables } = this.standIns;
    const colors = CLAMPED_COLORS.flatMap((name) => variables.get(name) ?? []).filter(
      ({ storage }) => storage === "out",
    );
    const clipVertex = this.target.hasClipDistances ? variables.get("tepui_ClipVertex") : undefined;
    if (colors.length === 0 && clipVertex === undefined) return;
    beforeHandingOn(this.module, (owner) => {
      const clamps = colors.map((color) => {
        const args = [this.use(color, owner), constantExpression(FLOAT, [0]), constantExpression(FLOAT, [1])];
        return plainAssignmentOf(this.use(color, owner), builtInCall("clamp", args, UNWRITTEN));
      });
      return clipVertex === undefined ? clamps : [...clamps, ...this.clipStatements(clipVertex, owner)];
    });
  }

  declareStandIns(): void {
    const { module, standIns } = this;
    // Old hosts count on the position being attribute 0.
    const added = [...standIns.variables.values()].sort(
      (a, b) => Number(b.name === "tepui_Vertex") - Number(a.name === "tepui_Vertex"),
    );
    const isOld = (variable: Variable): boolean => added.includes(variable) || blockOf(variable)?.fields.length === 0;
    const kept = module.statements.flatMap((statement): Statement[] => {
      if (statement.kind !== "declaration" || !statement.declarators.some(({ variable }) => isOld(variable)))
        return [statement];
      const declarators = statement.declarators.filter(({ variable }) => !isOld(variable));
      return declarators.length === 0 ? [] : [{ ...statement, declarators }];
    });
    const structs = [...standIns.structs.values()].map(
      (struct): Statement => ({ kind: "declaration", struct, declarators: [], ...UNWRITTEN }),
    );
    module.statements.length = 0;
    for (const statement of [...structs, ...added.map((variable) => declarationOf(variable, null)), ...kept])
      module.statements.push(statement);
    const others = module.globals.filter((variable) => !added.includes(variable));
    module.globals.splice(0, module.globals.length, ...added, ...others);
  }
}

/**
 * Copies the stages of a program, with an ordinary `tepui_X` in place of each built-in `gl_X` that the target lacks.
 * Gives `null` for the modules if there is none.
 */
export function replaceLegacy(
  originals: readonly Module[],
  target: LegacyTarget,
): { modules: Module[] | null; warnings: Diagnostic[] } {
  if (!originals.some((module) => mayUseLegacy(module, target))) return { modules: null, warnings: [] };
  const agreements = new Agreements(originals);
  const replacers = originals.map((module, position) => {
    const reader = module.stage === "tess-control" ? "tess-evaluation" : (originals[position + 1]?.stage ?? "fragment");
    return new Replacer(module, new StandIns(module, reader, agreements), target);
  });
  if (replacers.every(({ standIns }) => standIns.variables.size === 0)) return { modules: null, warnings: [] };
  for (const [position, replacer] of replacers.entries()) {
    if (position + 1 < replacers.length) replacer.feed(replacers[position + 1]);
    replacer.finishVertices();
    replacer.declareStandIns();
  }
  return { modules: replacers.map(({ module }) => module), warnings: replacers.flatMap(({ warnings }) => warnings) };
}

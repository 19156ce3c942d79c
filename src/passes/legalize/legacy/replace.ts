import { Flag } from "../../../lang/qualifiers.ts";
import type { Stage } from "../../../lang/stages.ts";
import { arrayType, BOOL, FLOAT, INT, type StructType, structType, type Type } from "../../../lang/types.ts";
import { blockOf, findGlobal } from "../../../link/declarations.ts";
import { constantExpression } from "../../../ssa/constants.ts";
import {
  binaryOf,
  declarationOf,
  indexOf,
  negationOf,
  plainAssignmentOf,
  UNWRITTEN,
} from "../../../ssa/raise/trees.ts";
import { cloneModule } from "../../../tree/clone.ts";
import { createExpression, createReference, createVariable } from "../../../tree/create.ts";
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

const FRONT_COLOR = /^tepui_Front(Secondary)?Color$/;
const RASTERIZED_COLOR = /^tepui_(Front|Back)(Secondary)?Color$/;

function isReplaced({ name, storage, flags }: Variable, target: LegacyTarget): boolean {
  if ((flags & Flag.BuiltIn) === 0) return false;
  if (name === "gl_DepthRange" || name === "gl_NumSamples") return !target.hasUniform(name);
  return !target.isCompatible && (storage === "uniform" || LEGACY_ATTRIBUTE.test(name) || LEGACY_VARYING.test(name));
}

/** Whether `replaceLegacy` may have anything to do. */
function mayUseLegacy({ globals, dialect }: Module, target: LegacyTarget): boolean {
  return (!target.isCompatible && dialect.offers("compat")) || globals.some((variable) => isReplaced(variable, target));
}

class Replacer {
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
    } else if (node.kind === "variable" && this.module.stage === "fragment" && FRONT_COLOR.test(node.ref.name)) {
      // The argument of `interpolateAt…` must stay a variable.
      const isInterpolated = cursor.parent?.kind === "builtin" && cursor.parent.ref.modes[0] === "input";
      if (!isInterpolated) cursor.replace(this.colorOfFace(node, node.ref.name, cursor.function));
    }
  }

  /** The uniform `tepui_TwoSided` stands for `GL_VERTEX_PROGRAM_TWO_SIDE`. */
  private colorOfFace(front: Expression, frontName: string, owner: Uses | null): Expression {
    const back = this.standIns.backColor(frontName);
    if (back === undefined) return front;
    const isBack = negationOf(this.use(this.builtIn("gl_FrontFacing", BOOL, "in"), owner));
    const condition = binaryOf(BOOL, "&&", this.use(this.standIns.twoSided(), owner), isBack);
    return createExpression(
      "conditional",
      front.type,
      "",
      null,
      [condition, this.use(back, owner), front],
      front.start,
      front.end,
    );
  }

  private builtIn(name: string, type: Type, storage: "in" | "out"): Variable {
    const { module } = this;
    const variable =
      findGlobal(module, name) ?? createVariable(name, type, storage, { ...UNWRITTEN, sources: module.sources });
    variable.type = type;
    variable.flags |= Flag.BuiltIn | Flag.Used | (storage === "out" ? Flag.Written : 0);
    if (!module.globals.includes(variable)) module.globals.push(variable);
    return variable;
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

  private clipStatements(vertex: Variable, owner: Uses): Statement[] {
    const { maxClipPlanes } = this.module.dialect.device.limits;
    const distances = this.builtIn("gl_ClipDistance", arrayType(FLOAT, maxClipPlanes), "out");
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
    const colors = [...variables.values()].filter(
      ({ name, storage }) => storage === "out" && RASTERIZED_COLOR.test(name),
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
 * Gives `null` if there is none.
 */
export function replaceLegacy(originals: readonly Module[], target: LegacyTarget): Module[] | null {
  if (!originals.some((module) => mayUseLegacy(module, target))) return null;
  const agreements = new Agreements(originals);
  const replacers = originals.map((module, position) => {
    const reader = module.stage === "tess-control" ? "tess-evaluation" : (originals[position + 1]?.stage ?? "fragment");
    return new Replacer(module, new StandIns(module, reader, agreements), target);
  });
  if (replacers.every(({ standIns }) => standIns.variables.size === 0)) return null;
  for (const [position, replacer] of replacers.entries()) {
    if (position + 1 < replacers.length) replacer.feed(replacers[position + 1]);
    replacer.finishVertices();
    replacer.declareStandIns();
  }
  return replacers.map(({ module }) => module);
}

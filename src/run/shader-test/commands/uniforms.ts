import { NAMED_TYPES } from "../../../lang/named-types.ts";
import { innermost, isNumeric, type NumericType, type Type, typeName, UINT } from "../../../lang/types.ts";
import { ArgumentError, wrongName } from "../../arguments.ts";
import type { Scope } from "../../bindings/bindings.ts";
import { followPath, type Place, rootOf } from "../../bindings/places.ts";
import { type CommandTable, GL_STAGES, type Machine } from "../machine.ts";
import { Verdict } from "../parse.ts";
import type { Words } from "../words.ts";

function scopeOf({ activeStage, stages, bindings }: Machine, root: string): Scope {
  const stage = activeStage === null ? undefined : stages[activeStage];
  const own = stage && bindings.uniformsOf(stage);
  return own?.roots.has(root) ? own : bindings.uniforms;
}

function nameAtLocation({ programs, activeStage }: Machine, location: number): string {
  const isActive = (candidate: (typeof programs)[number]): boolean =>
    candidate.stages.some(({ module }) => module.stage === activeStage);
  const { uniforms, uniformLocations } = (programs.find(isActive) ?? programs[0]).reflection;
  const uniform = uniforms[uniformLocations[location]];
  if (uniform === undefined) throw new ArgumentError(`there is no uniform at location ${location}`);
  return uniform.name.replace(/\[0\]$/, `[${location - uniform.location}]`);
}

function placesOf(machine: Machine, name: string): Place[] {
  const path = /^\d+$/.test(name) ? nameAtLocation(machine, Number(name)) : name;
  const root = rootOf(path);
  const block = machine.bindings.blocks.get(`uniform ${root}`);
  if (block === undefined || path[root.length] !== ".") return scopeOf(machine, root).find(path);
  const element = block.elements[block.elements.length === 1 ? 0 : machine.blockIndex];
  if (element === undefined) throw new ArgumentError(`\`${root}\` has no element ${machine.blockIndex}`);
  return [followPath(element, path, root.length)];
}

/** As in GL, an array's name stands for its first element. */
function firstLeaf(place: Place): Place {
  return place.type.kind === "array" ? firstLeaf(place.part(0)) : place;
}

function fits(given: NumericType, count: number, declared: Type): boolean {
  if (!isNumeric(declared)) return given.kind === "scalar" && declared.kind !== "struct" && declared.kind !== "block";
  return (given.rows === declared.rows && given.columns === declared.columns) || count === declared.size;
}

function uniform(machine: Machine, words: Words): void {
  const spelled = words.word("a type");
  const type = spelled === "handle" ? UINT : NAMED_TYPES.get(spelled);
  if (type === undefined || !isNumeric(type)) throw new Verdict("fail", `\`${spelled}\` is not the type of a value`);
  const name = words.word("a uniform's name");
  // piglit takes missing values as zeros.
  const count = Math.min(words.left || 1, type.size);
  const scalars = Array.from({ length: type.size }, (_, index) => (index < count ? words.scalar(type.scalar) : 0));
  let places: Place[] = [];
  try {
    places = placesOf(machine, name).map(firstLeaf);
  } catch (error) {
    if (!(error instanceof ArgumentError && machine.needs.ignoresMissingUniforms)) throw error;
  }
  for (const place of places) {
    if (spelled !== "handle" && !fits(type, count, place.type)) {
      throw new Verdict("fail", `\`${name}\` is a \`${typeName(place.type)}\`, not a \`${spelled}\``);
    }
    place.write(scalars.slice(0, place.type.size));
  }
}

function subroutineUniform({ stages, bindings }: Machine, words: Words): void {
  const stageName = words.choice(GL_STAGES);
  const stage = stages[stageName];
  if (stage === undefined) throw new Verdict("fail", `there is no ${stageName} shader`);
  const path = words.word("a uniform's name");
  const name = words.word("a subroutine's name");
  const selector = stage.subroutines.get(name);
  if (selector === undefined) throw wrongName("there is no subroutine", name, stage.subroutines.keys());
  for (const place of bindings.uniformsOf(stage).find(path)) {
    if (innermost(place.type).kind !== "subroutine")
      throw new Verdict("fail", `\`${path}\` is not a subroutine uniform`);
    firstLeaf(place).write([selector]);
  }
}

export const UNIFORM_COMMANDS: CommandTable = {
  uniform,
  subuniform: subroutineUniform,
  "ubo array index"(machine, words): void {
    machine.blockIndex = words.count();
  },
  "active shader program"(machine, words): void {
    machine.activeStage = words.choice(GL_STAGES);
  },
};

import { createDiagnostic, type Diagnostic } from "../../../base/diagnostics.ts";
import { innermost, locationCount, Trait } from "../../../lang/types.ts";
import { isBuiltIn } from "../../../link/declarations.ts";
import { colorOutputName } from "../../../passes/legalize/spirv-built-ins.ts";
import type { Variable } from "../../../tree/nodes.ts";
import type { Plan } from "./plan.ts";

/** GL gives an attribute of three or four doubles one location, and Vulkan two. The attributes after it make room. */
function spreadWideAttributes(plan: Plan, attributes: readonly Variable[]): void {
  const locationOf = (attribute: Variable): number => plan.placements.get(attribute)?.location ?? 0;
  const extraOf = ({ type }: Variable): number => locationCount(type) - locationCount(type, true);
  const shifts = attributes.map((attribute) => {
    const earlier = attributes.filter((other) => locationOf(other) < locationOf(attribute));
    return earlier.reduce((sum, other) => sum + extraOf(other), 0);
  });
  for (const [index, attribute] of attributes.entries()) {
    plan.placements.set(attribute, { location: locationOf(attribute) + shifts[index] });
    for (const entry of plan.reflection.attributes) {
      if (entry.name.split("[")[0] === attribute.name) entry.location += shifts[index];
    }
  }
}

function findAliases(plan: Plan, attributes: readonly Variable[]): Diagnostic[] {
  const owners = new Map<number, Variable>();
  for (const attribute of attributes) {
    const { type, layout, name } = attribute;
    const first = plan.placements.get(attribute)?.location ?? 0;
    const width = Math.min(innermost(type).rows * (type.traits & Trait.Wide ? 2 : 1), 4);
    for (let index = 0; index < locationCount(type) * width; index++) {
      const location = first + Math.floor(index / width);
      const component = location * 4 + (layout.component ?? 0) + (index % width);
      const other = owners.get(component);
      if (other !== undefined) {
        const message = `\`${name}\` and \`${other.name}\` share location ${location}, which Vulkan does not allow`;
        return [createDiagnostic("error", "not-in-spirv", attribute, message)];
      }
      owners.set(component, attribute);
    }
  }
  return [];
}

/** Gives each input and output its location. */
export function placePorts(plan: Plan, vulkan: boolean): Diagnostic[] {
  const ports = plan.modules.flatMap(({ globals }) =>
    globals.filter((variable) => (variable.storage === "in" || variable.storage === "out") && !isBuiltIn(variable)),
  );
  for (const port of ports)
    plan.placements.set(port, { location: plan.program.locations.get(port) ?? port.layout.location });
  for (const entry of plan.reflection.outputs) {
    const output =
      entry.location < 0 ? ports.find(({ name }) => name === colorOutputName(entry.name.split("[")[0])) : undefined;
    if (output === undefined) continue;
    entry.location = 0;
    entry.index = output.layout.index ?? 0;
    entry.size = locationCount(output.type);
  }
  const [first] = plan.modules;
  if (!vulkan || first.stage !== "vertex" || first.dialect.vulkan) return [];
  const attributes = first.globals.filter((variable) => variable.storage === "in" && !isBuiltIn(variable));
  if (attributes.some(({ type }) => type.traits & Trait.Wide)) spreadWideAttributes(plan, attributes);
  return findAliases(plan, attributes);
}

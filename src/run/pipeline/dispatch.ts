import type { CompiledStage } from "../../back/js/contract.ts";
import type { Bindings } from "../bindings/bindings.ts";
import { findPort, portsOf } from "./ports.ts";

/** Runs work groups one after another. `groupSize` counts only for a stage that leaves its size open. */
export function runDispatch(
  stage: CompiledStage,
  bindings: Bindings,
  groups: readonly number[],
  groupSize: readonly number[],
): void {
  const instance = stage.instantiate(bindings.resourcesFor(stage));
  const ports = portsOf(stage, "in");
  const groupCount = findPort(ports, "gl_NumWorkGroups");
  const groupId = findPort(ports, "gl_WorkGroupID");
  const size = findPort(ports, "gl_LocalGroupSizeARB");
  if (groupCount) instance.inputs.set(groups, groupCount.slot);
  const { local_size_variable, local_size_x = 1, local_size_y = 1, local_size_z = 1 } = stage.inputLayout;
  if (size)
    instance.inputs.set(local_size_variable ? groupSize : [local_size_x, local_size_y, local_size_z], size.slot);
  for (let z = 0; z < groups[2]; z++) {
    for (let y = 0; y < groups[1]; y++) {
      for (let x = 0; x < groups[0]; x++) {
        if (groupId) instance.inputs.set([x, y, z], groupId.slot);
        instance.run(1);
      }
    }
  }
}

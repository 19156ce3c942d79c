import type { CompiledStage, SlotTable, SlotVariable, StageInstance } from "../../back/js/contract.ts";
import { slotCount } from "../../back/js/contract.ts";
import type { Stage } from "../../lang/stages.ts";
import { numericType } from "../../lang/types.ts";

/** Stages, written by hand, for a program that lacks one. */

const NO_SLOTS: SlotTable = { variables: [], size: 0 };

function standIn(stage: Stage, slots: SlotTable): CompiledStage {
  return {
    stage,
    inputLayout: {},
    outputLayout: {},
    inputs: slots,
    outputs: slots,
    uniforms: NO_SLOTS,
    blocks: [],
    subroutines: new Map(),
    hasSideEffects: false,
    instantiate(): StageInstance {
      const values = new Float64Array(slots.size);
      return { lanes: 1, inputs: values, outputs: values, run: (live: number): number => live };
    },
  };
}

/** Writes only depth. */
export const NO_FRAGMENT_STAGE: CompiledStage = standIn("fragment", NO_SLOTS);

/** A vertex stage whose outputs are its attributes: `gl_Position` in slot 0, and then these. */
export function passThroughStage(varyings: readonly SlotVariable[]): CompiledStage {
  const position = { name: "gl_Position", type: numericType("float", 4), flags: 0, layout: {}, constant: null };
  let size = 0;
  const variables = [position, ...varyings].map((variable) => {
    const slot = size;
    size += slotCount(variable.type);
    return { ...variable, active: true, slot };
  });
  return standIn("vertex", { variables, size });
}

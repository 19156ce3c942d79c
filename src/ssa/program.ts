import type { LinkedProgram, LinkedStage } from "../link/program.ts";
import { lower } from "./lower/module.ts";
import type { SsaModule } from "./nodes.ts";

/** The SSA form of one stage of a program, with the indices that the linker gave its subroutines. */
export function lowerStage(program: LinkedProgram, stage: LinkedStage): SsaModule {
  return lower(stage.module, { everyFunction: stage.library, subroutineIndices: program.subroutineIndices });
}

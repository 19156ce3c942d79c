import type { Constant } from "../../lang/constants.ts";
import type { Supervisor } from "../../ssa/passes.ts";

export type Goal = "none" | "speed" | "size";

export interface OptimizeSettings {
  readonly goal: Goal;
  /** Only rewrites that give the same bits are allowed. */
  readonly exact: boolean;
  /** Varyings stay as they are, since a stage may meet other partners. */
  readonly keepVaryings: boolean;
  /** By the names that reflection reports. */
  readonly fixedUniforms: ReadonlyMap<string, Constant>;
  readonly supervisor?: Supervisor;
}

import type { Located } from "../../base/sources.ts";
import type { SsaModule } from "../../ssa/nodes.ts";
import type { CodeOptions } from "./contract.ts";
import type { Memory } from "./memory.ts";
import type { Place } from "./places.ts";
import type { Segments } from "./segments.ts";
import type { Plan } from "./survey.ts";
import type { Values } from "./values.ts";
import type { Writer } from "./writer.ts";

/** All that the parts of the generator share while they write one stage. */
export interface Context {
  readonly module: SsaModule;
  readonly options: CodeOptions;
  readonly plan: Plan;
  readonly writer: Writer;
  readonly memory: Memory;
  readonly values: Values;
  readonly segments: Segments;
  /** Whether each four lanes are a quad. Without quads, every derivative is zero. */
  readonly hasQuads: boolean;
  /** Whether barriers wait. They need not in a group of one. */
  readonly hasBarriers: boolean;
  /** The rounds that a lane's loops may still make. */
  readonly budget: Place;
  /** What lanes differentiate; see `Machine.differentiate`. */
  readonly exchange: Place;
  /** The places in the source that the code names at run time, by index. */
  readonly sites: Located[];
}

export function siteOf(context: Context, place: Located): number {
  const { sources, start, end } = place;
  return context.sites.push({ sources, start, end }) - 1;
}

/** Writes statements that change what others can see, which a helper invocation must not do. */
export function unlessHelper(context: Context, write: () => void): void {
  const mayBeHelper = context.module.stage === "fragment";
  if (mayBeHelper) context.writer.line("if (machine.isLive(lane)) {");
  write();
  if (mayBeHelper) context.writer.line("}");
}

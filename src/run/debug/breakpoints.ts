import { BOOL, typeName } from "../../lang/types.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Recording, StepSite } from "./recording.ts";
import type { Breakpoint, BreakpointCheck, Motion, MoveOptions, Step, Stop } from "./types.ts";

/** Moving through a recording. */

/** A breakpoint on a line that has code. */
interface Placed {
  readonly file: string;
  readonly line: number;
  readonly condition: string;
  readonly sites: readonly StepSite[];
}

const ARRIVES: Readonly<Record<Motion, (depth: number, startDepth: number) => boolean>> = {
  into: () => true,
  over: (depth, startDepth) => depth <= startDepth,
  out: (depth, startDepth) => depth < startDepth,
  continue: () => false,
};

export const MOTIONS = Object.keys(ARRIVES) as Motion[];

export class Navigator {
  private readonly recording: Recording;
  private readonly sites: readonly StepSite[];
  private readonly evaluator: Evaluator;
  private readonly ownFile: string;

  constructor(recording: Recording, sites: readonly StepSite[], evaluator: Evaluator, ownFile: string) {
    this.recording = recording;
    this.sites = sites;
    this.evaluator = evaluator;
    this.ownFile = ownFile;
  }

  private place({ file = this.ownFile, line: wanted, condition = "" }: Breakpoint): Placed {
    const located = this.sites.map((site) => ({ site, at: site.sources.locate(site) }));
    const following = located.filter(({ at }) => at.file === file && at.line >= wanted);
    const line = following.reduce((least, { at }) => Math.min(least, at.line), Infinity);
    const sites = following.filter(({ at }) => at.line === line).map(({ site }) => site);
    return { file, line, condition: condition.trim(), sites };
  }

  private faultOf(condition: string, site: StepSite): string | undefined {
    const { node, diagnostics } = this.evaluator.parse(condition, site);
    if (node === null) return diagnostics[0].message;
    return node.type === BOOL ? undefined : `a condition must be a \`bool\`, not \`${typeName(node.type)}\``;
  }

  check(breakpoint: Breakpoint): BreakpointCheck {
    const { file, line, condition, sites } = this.place(breakpoint);
    if (sites.length === 0) {
      return { line: null, message: `this stage has no code in ${file} from line ${breakpoint.line} on` };
    }
    // On the line of a `for`, the counter exists in some steps only.
    const faults = sites.map((site) => (condition === "" ? undefined : this.faultOf(condition, site)));
    return faults.includes(undefined) ? { line } : { line: null, message: faults.at(-1) };
  }

  private meets({ file, line, condition }: Placed, index: number): boolean {
    const { steps, details } = this.recording;
    if (steps[index].line !== line || steps[index].file !== file) return false;
    // The test that follows on the same line stands for the round.
    if (steps[index].kind === "advance" && steps[index + 1]?.line === line) return false;
    if (condition === "") return true;
    const parsed = this.evaluator.parse(condition, details[index].site);
    const outcome = parsed.node?.type === BOOL ? this.evaluator.run(parsed.node, parsed, index) : null;
    return outcome !== null && "scalars" in outcome && outcome.scalars[0] !== 0;
  }

  /** A line with several steps stops once, and once more for each further round of a loop on it. */
  private stopsAt(breakpoint: Placed, index: number): boolean {
    if (!this.meets(breakpoint, index)) return false;
    const { steps } = this.recording;
    const { round = 1, depth, kind }: Step = steps[index];
    if (round > 1 || kind === "call") return true;
    let previous = index - 1;
    while (previous >= 0 && steps[previous].depth > depth) previous--;
    return previous < 0 || !this.meets(breakpoint, previous);
  }

  move(start: number, motion: Motion, { backward = false, breakpoints = [] }: MoveOptions): Stop {
    const { steps } = this.recording;
    const placed = breakpoints.map((breakpoint) => this.place(breakpoint));
    const direction = backward ? -1 : 1;
    // From -1, a search for breakpoints also tries the first step.
    const startDepth = steps[start]?.depth ?? 0;
    for (let step = start + direction; step >= 0 && step < steps.length; step += direction) {
      if (placed.some((breakpoint) => this.stopsAt(breakpoint, step))) return { step, reason: "breakpoint" };
      if (ARRIVES[motion](steps[step].depth, startDepth)) return { step, reason: "step" };
    }
    return backward ? { step: 0, reason: "start" } : { step: steps.length - 1, reason: "end" };
  }
}

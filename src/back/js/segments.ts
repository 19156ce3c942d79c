import { LaneState } from "./machine.ts";
import type { Writer } from "./writer.ts";

/** Characters after which a segment ends at the next chance. */
const LONGEST_SEGMENT = 12_000;

/**
 * A function in which invocations wait for each other, or which is too long for an engine to optimize, is cut into
 * *segments*: functions that run one lane with no wait. A *driver* runs each segment on all the lanes that are active
 * before it starts the next, and holds the loops and branches that were cut. A segment returns the lane's new state:
 * active, ended, or the label at which the driver wakes it. So lanes that part at a branch meet again after it.
 *
 *     function f0(first, end) {
 *       for (let lane = first; lane < end; lane++) if (states[lane] === 0) states[lane] = s1(lane); // the condition
 *       if (machine.wake(first, end, 2)) { … the segments of `then`, which end with `return 4` … }
 *       if (machine.wake(first, end, 3)) { … those of `else` … }
 *       machine.wake(first, end, 4);
 */
export class Segments {
  private driver: string[] = [];
  private nextLabel = LaneState.FirstLabel;
  private readonly writer: Writer;
  private readonly hasLanes: boolean;

  constructor(writer: Writer, hasLanes: boolean) {
    this.writer = writer;
    this.hasLanes = hasLanes;
  }

  newLabel(): number {
    return this.nextLabel++;
  }

  /** Starts a function that runs one lane. */
  openLaneFunction(name: string, parameters: string = "lane"): void {
    this.writer.open(name, parameters);
    if (this.hasLanes) this.writer.line("const base = lane * heapSize;");
  }

  openDriver(name: string): void {
    this.driver = this.writer.open(name, "first, end");
  }

  /** Adds a line to the driver. */
  drive(line: string): void {
    this.driver.push(line);
  }

  /** The code that wakes the lanes at a label, and tells whether there were any. */
  wake(label: number): string {
    return `machine.wake(first, end, ${label})`;
  }

  /** Starts a segment. The one before it must have ended in a `return`. */
  begin(): void {
    const name = this.writer.name("s");
    const step = `if (states[lane] === ${LaneState.Active}) states[lane] = ${name}(lane);`;
    this.drive(`for (let lane = first; lane < end; lane++) ${step}`);
    this.openLaneFunction(name);
  }

  /** Lets all active lanes come this far, and then runs a statement once for all of them. */
  wait(statement: string = ""): void {
    this.writer.line(`return ${LaneState.Active};`);
    if (statement !== "") this.drive(statement);
    this.begin();
  }

  cutIfLong(): void {
    if (this.writer.length > LONGEST_SEGMENT) this.wait();
  }
}

import type { Diagnostic, Excerpt } from "../../base/diagnostics.ts";
import type { Location } from "../../base/sources.ts";
import type { Stage } from "../../lang/stages.ts";
import type { Value } from "../bindings/values.ts";
import type { DispatchOptions } from "../calls/dispatch.ts";
import type { DrawOptions } from "../calls/draw-options.ts";
import type { RenderOptions } from "../calls/render.ts";

/** The public types of `tepui/debug`. Apart from the methods of a `Trace`, all is plain data. */

/** What `renderFragment`, `draw` or `dispatch` takes. The keys and the program say which of them runs. */
export interface SceneOptions extends DrawOptions, DispatchOptions, Pick<RenderOptions, "varyings" | "region"> {}

/** One run of a shader. Each stage has its own keys. */
export interface Invocation {
  /** Fragment: from the bottom left. */
  readonly pixel?: readonly number[];
  /** Vertex: its `gl_VertexID`. */
  readonly vertex?: number;
  /** Geometry: its `gl_PrimitiveIDIn`. Fragment: the primitive that covers the pixel; by default the one that shows. */
  readonly primitive?: number;
  /** Vertex and geometry: of an instanced draw. */
  readonly instance?: number;
  /** Geometry: its `gl_InvocationID`. Compute: its `gl_GlobalInvocationID`. */
  readonly invocation?: number | readonly number[];
}

export interface TraceOptions extends SceneOptions, Invocation {
  /** The most steps to record; 100,000 by default. */
  readonly stepBudget?: number;
}

/** A moment just before something runs. */
export interface Step extends Readonly<Excerpt> {
  /**
   * `call` and `exit` are the start and the end of a function; `branch` is the condition of an `if` or the selector of
   * a `switch`; `loop` is the test of a loop, and `advance` the third part of a `for`.
   */
  readonly kind: "statement" | "call" | "exit" | "branch" | "loop" | "advance";
  readonly function: string;
  /** Of calls: 0 in `main`. */
  readonly depth: number;
  /** Whether the condition of an `if` or a loop held. */
  readonly taken?: boolean;
  /** For a loop: which of its tests this is, from 1. */
  readonly round?: number;
  /** For a statement that a macro made. The step's own place is that of the use; this is in the definition. */
  readonly macro?: Readonly<Location> & { readonly name: string };
}

export type FindingCode =
  "nan" | "infinity" | "undefined-result" | "read-before-set" | "index-out-of-range" | "mediump-overflow";

/** A NaN or an infinity where it was made, or something that differs between GPUs. The place is the operation's. */
export interface Finding extends Readonly<Excerpt> {
  readonly code: FindingCode;
  readonly message: string;
  /** An operator, or the name of a function or a variable. */
  readonly operation: string;
  /** The first step in which it happened, and how often it did. */
  readonly step: number;
  readonly count: number;
}

export interface ValueTree {
  readonly name: string;
  /** As GLSL spells it. */
  readonly type: string;
  readonly value: Value;
  /** On one line, such as `vec2(0.5, 1.0)`. */
  readonly text: string;
  /** Such as `flat`, `in`, `highp` and `layout(location = 0)`. */
  readonly qualifiers: readonly string[];
  /** Whether all of it has been given a value. */
  readonly isSet: boolean;
  /** The fields, the columns, or the first 1,024 elements; `value` has no more either. */
  readonly children: readonly ValueTree[];
}

export interface VariableTree extends ValueTree {
  /** `returned` is the value of the function, at an `exit` step. */
  readonly scope: "returned" | "local" | "parameter" | "global" | "in" | "out" | "uniform" | "buffer" | "shared";
  readonly isBuiltIn: boolean;
}

export interface Evaluation {
  readonly ok: boolean;
  /** Their places are in the expression. */
  readonly diagnostics: Diagnostic[];
  readonly result: ValueTree | null;
}

/** A value that went into another. */
export interface Origin {
  /** What was written or read, such as `light.color.xy`. */
  readonly name: string;
  readonly text: string;
  /** The step that wrote it; `null` for what came from outside, such as a uniform. */
  readonly step: number | null;
  /** The positions in the list of those that it was made from. */
  readonly from: readonly number[];
}

export interface Explanation {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  /** The expression itself, and then its origins, the nearest first. */
  readonly origins: readonly Origin[];
  /** Whether the list was cut short, at 1,000. */
  readonly isCut: boolean;
}

export interface Breakpoint {
  /** By default the shader's own file. */
  readonly file?: string;
  readonly line: number;
  /** A GLSL expression, such as `i == 3`. */
  readonly condition?: string;
}

export interface BreakpointCheck {
  /** The first line from the breakpoint's on that has code, where it will stop; `null` if it never can. */
  readonly line: number | null;
  /** Why it never can. */
  readonly message?: string;
}

export type Motion = "into" | "over" | "out" | "continue";

export interface MoveOptions {
  readonly backward?: boolean;
  readonly breakpoints?: readonly Breakpoint[];
}

export interface Stop {
  readonly step: number;
  /** `start` and `end` say that the trace ran out first. */
  readonly reason: "step" | "breakpoint" | "start" | "end";
}

/** What `structuredClone` keeps of a trace. */
export interface TraceData {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  readonly stage: Stage;
  /** With what was left out filled in. */
  readonly invocation: Invocation;
  readonly steps: readonly Step[];
  /** `hidden` failed the depth test after it ran; `cut` went over a budget; `absent` never ran. */
  readonly outcome: "ended" | "discarded" | "hidden" | "cut" | "absent";
  /** For a pixel: its RGBA in the finished picture. */
  readonly color: readonly number[] | null;
  readonly findings: readonly Finding[];
  readonly firstNonFinite: Finding | null;
}

/** A step is named by its position in `steps`, and a frame by its position in `stack(step)`. */
export interface Trace extends TraceData {
  /** The step itself, then that of its caller, and so on out to `main`. */
  stack(step: number): number[];
  /** Those in scope, as they are just before the step runs. */
  variables(step: number, frame?: number): VariableTree[];
  /** What the step wrote, each under a name such as `color.rgb`. */
  changes(step: number): ValueTree[];
  evaluate(step: number, expression: string, frame?: number): Evaluation;
  /** Follows a value back to the statements that made it. */
  explain(step: number, expression: string, frame?: number): Explanation;
  move(step: number, motion: Motion, options?: MoveOptions): Stop;
  checkBreakpoint(breakpoint: Breakpoint): BreakpointCheck;
  /** The text of a file that a step names; `null` if there is none of that name. */
  source(file: string): string | null;
}

export interface WatchOptions extends SceneOptions {
  readonly line: number;
  /** Chooses among the statements of one line. */
  readonly column?: number;
  /** By default the shader's own file. */
  readonly file?: string;
  /** By default the last stage that has the file. */
  readonly stage?: Stage;
  /** Without one, the line must have an `if`, a `switch` or a loop, and that is watched. */
  readonly expression?: string;
  /** Where an invocation comes to the line several times: which time, from 1. By default the last. */
  readonly hit?: number;
}

/** Both arrays have the bottom row first. */
export interface WatchPicture {
  readonly width: number;
  readonly height: number;
  /** Numbers to a pixel in `values`. */
  readonly components: number;
  readonly values: Float32Array | Float64Array;
  /** How often each pixel came to the line; 0 if that was less often than `hit`. */
  readonly hits: Uint32Array;
}

export interface WatchedValue {
  /** `null` if the invocation did not come to the line. */
  readonly value: Value | null;
  readonly text: string;
}

export interface WatchRow extends WatchedValue {
  readonly invocation: Invocation;
  readonly hits: number;
  /** For a geometry stage: what it emitted. Each vertex has the value as it was by then. */
  readonly strips?: readonly (readonly (WatchedValue & { readonly position: readonly number[] })[])[];
}

export interface Watch {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  readonly stage: Stage;
  /** The value of a `branch` is how often it was taken, and that of a `loop` how many rounds it made. */
  readonly kind: "value" | "branch" | "loop";
  /** Of the value, as GLSL spells it. */
  readonly type: string;
  /** Of the statement that was watched. */
  readonly location: Location | null;
  /** For a fragment stage. */
  readonly picture: WatchPicture | null;
  /** For the other stages: the first 100,000 invocations, in the order in which they ran. */
  readonly rows: readonly WatchRow[];
}

export interface PaintOptions {
  /** The values that become the darkest and the brightest. By default 0 and 1 if all fit there, else the extremes. */
  readonly range?: readonly [low: number, high: number];
}

export interface Painting {
  readonly width: number;
  readonly height: number;
  /** RGBA with the top row first, as `ImageData` has it. */
  readonly bytes: Uint8ClampedArray;
  readonly range: readonly [low: number, high: number];
}

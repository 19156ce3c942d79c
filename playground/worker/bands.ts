/** Runs the shader over rows of the picture. */
import { type Painting, paintWatch, type Watch, type WatchRow, watch } from "../../src/api/debug.ts";
import type { Diagnostic } from "../../src/api/index.ts";
import { draw, renderFragment } from "../../src/api/run.ts";
import type { Inputs, WatchPoint } from "../model.ts";
import type { Build } from "./build.ts";
import { sceneOf } from "./scene.ts";

const MOST_ROWS = 500;

/** Colours or watched values, the bottom row first. */
export interface Band {
  readonly kind: "color" | Watch["kind"];
  readonly components: number;
  readonly values: Float32Array | Float64Array;
  /** Empty for colours. */
  readonly hits: Uint32Array;
}

/** A run that ended with an error. */
export interface Fault {
  readonly error: Diagnostic;
}

function faultOf(diagnostics: readonly Diagnostic[]): Fault {
  return { error: diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0] };
}

/** A capture is always drawn whole. */
export function renderBand(
  build: Build,
  inputs: Inputs,
  point: WatchPoint | null,
  y: number,
  height: number,
): Band | Fault {
  const isCapture = build.project.capture !== null;
  const whole = sceneOf(build, inputs);
  const scene = isCapture ? whole : { ...whole, region: { x: 0, y, width: inputs.width, height } };
  if (point !== null) {
    const { ok, diagnostics, kind, picture } = watch(build.program, { ...scene, ...point });
    return ok && picture !== null ? { kind, ...picture } : faultOf(diagnostics);
  }
  const { ok, diagnostics, pixels } = (isCapture ? draw : renderFragment)(build.program, scene);
  return ok ? { kind: "color", components: 4, values: pixels, hits: new Uint32Array() } : faultOf(diagnostics);
}

/** A watch in the vertex stage. */
export function watchRows(build: Build, inputs: Inputs, point: WatchPoint): { rows: WatchRow[]; count: number } {
  const { ok, diagnostics, rows } = watch(build.program, { ...sceneOf(build, inputs), ...point });
  if (!ok) throw new Error(faultOf(diagnostics).error.message);
  return { rows: rows.slice(0, MOST_ROWS), count: rows.length };
}

export function paint(_: Build, { kind, ...numbers }: Band, width: number, height: number): Painting {
  return paintWatch({ kind, picture: { ...numbers, width, height } } as Watch);
}

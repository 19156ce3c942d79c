/** Draw calls that are captured in Chromium, and replayed on the CPU. */
import type { Page } from "playwright-core";
import { type Capture, readCapture, trace } from "../../../src/api/debug.ts";
import { formatDiagnostics } from "../../../src/api/index.ts";
import { draw } from "../../../src/api/run.ts";
import { bundleForPage, chromium, openPage } from "../../checkers/chromium.ts";
import { fail, failOnAny, type Outcome, type Suite, showShaders, type Test } from "../../harness/suite.ts";
import { colorCount } from "../engines/pixels.ts";
import { shareAlike } from "../pictures.ts";
import type { Captured } from "./capture-page.ts";
import { recordedOutput } from "./traces.ts";

type Planted = readonly [chunk: string, text: string];

const LEAST_COLORS = 500;
const PIXEL = [70, 60];
const PLANTED_LINE = "roughnessFactor = sqrt( roughnessFactor - 2.0 );";

let page: Promise<Page> | undefined;

export async function captureInChromium(scene: string, planted: Planted | null = null): Promise<Captured> {
  page ??= bundleForPage(new URL("capture-page.ts", import.meta.url)).then(openPage);
  const call = `pageModule.captureScene(...${JSON.stringify([scene, planted])}).then(JSON.stringify)`;
  return JSON.parse(await (await page).evaluate(call));
}

function replayOf({ file }: Captured): Capture {
  return readCapture(Buffer.from(file, "base64"));
}

async function checkReplay(scene: string): Promise<Outcome> {
  const captured = await captureInChromium(scene);
  const { ok, diagnostics, program, scene: options } = replayOf(captured);
  if (!ok) return fail(diagnostics[0].message, formatDiagnostics(diagnostics));
  if (colorCount(captured.pixels) < LEAST_COLORS) return fail("Chromium's picture is next to empty");
  const { pixels } = draw(program, options);
  const share = shareAlike(pixels, captured.pixels);
  const traced = trace(program, { ...options, pixel: PIXEL });
  const at = 4 * (PIXEL[1] * (options.width ?? 0) + PIXEL[0]);
  const drawn = String([...pixels.subarray(at, at + 4)]);
  const isRecorded =
    options.blend !== undefined ||
    shareAlike(Float32Array.from(recordedOutput(traced).color), captured.pixels.slice(at)) === 1;
  return failOnAny([
    ...captured.errors,
    ...(share < 0.99 ? [`${(100 * share).toFixed(2)}% of pixels match`] : []),
    ...(String(traced.color) === drawn ? [] : [`the traced pixel is (${traced.color}), not (${drawn})`]),
    ...(isRecorded ? [] : ["the last step has another colour than Chromium drew"]),
    ...(traced.firstNonFinite === null ? [] : [`a sound scene has a finding: ${traced.firstNonFinite.message}`]),
  ]);
}

async function checkPlantedNaN(): Promise<Outcome> {
  const { program, scene, shaders } = replayOf(
    await captureInChromium("standard", ["roughnessmap_fragment", `\n${PLANTED_LINE}\n`]),
  );
  const line = shaders[1].source.split("\n").indexOf(PLANTED_LINE) + 1;
  const found = trace(program, { ...scene, pixel: PIXEL }).firstNonFinite;
  const [wanted, seen] = [`sqrt at capture.frag:${line}`, `${found?.operation} at ${found?.file}:${found?.line}`];
  return failOnAny(seen === wanted ? [] : [`the first NaN is from ${seen}, not ${wanted}`]);
}

function testOf(id: string, scene: string, run: Test["run"]): Test {
  return { id, run, show: async () => showShaders(replayOf(await captureInChromium(scene)).shaders) };
}

export const captures: Suite = {
  name: "captures",
  description: "a draw call captured in Chromium replays within 2/255 on 99% of pixels, and a planted NaN is found",
  target: { percent: 100 },
  checkers: [chromium],
  sampleEvery: 2,
  tests: () => [
    testOf("planted-nan", "standard", checkPlantedNaN),
    ...["physical-shadows", "standard", "webgl2", "webgl1", "phong-instanced"].map((scene) =>
      testOf(scene, scene, () => checkReplay(scene)),
    ),
  ],
};

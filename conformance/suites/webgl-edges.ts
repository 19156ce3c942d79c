/** The corners of the language where WebGL has rules of its own, with Chromium as the judge. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium, compileInChromium, describeDevice } from "../checkers/chromium.ts";
import { compileAll, judge } from "../harness/compiler.ts";
import { fail, firstLine, type Outcome, type Suite, type Test } from "../harness/suite.ts";
import { envOf } from "./webgl.ts";

const file = fileURLToPath(new URL("../webgl/edges.txt", import.meta.url));

const extensions = `
  EXT_conservative_depth EXT_frag_depth EXT_shader_texture_lod NV_shader_noperspective_interpolation
  OES_sample_variables OES_shader_multisample_interpolation OES_standard_derivatives OVR_multiview2
  WEBGL_blend_func_extended WEBGL_clip_cull_distance WEBGL_draw_buffers WEBGL_multi_draw`
  .trim()
  .split(/\s+/);

const settings = [
  { webgl: 1, version: "100" },
  { webgl: 2, version: "100" },
  { webgl: 2, version: "300 es" },
] as const;

export const webGlEdges: Suite = {
  name: "webgl-edges",
  description: "on our own corner cases, in both stages and each WebGL, our compile verdict is Chromium's",
  target: { percent: 98 },
  checkers: [chromium],
  tests: () =>
    readFileSync(file, "utf8")
      .split("\n")
      .flatMap((line, index): Test[] => {
        if (!line.includes("@") || line.includes("`")) return [];
        return [
          { id: line, place: `${file}:${index + 1}`, run: () => checkLine(line), show: () => expand(line, "100") },
        ];
      }),
};

function expand(line: string, version: string): string {
  const text = line
    .replace(/«(.*?)»×(\d+)/g, (_match, part: string, count: string) => part.repeat(Number(count)))
    .replaceAll("\\n", "\n");
  const [globals = "", body = ""] = text.split("@");
  const [directives = ""] = /^(?:#(?:extension|define E) .*\n)*/.exec(globals) ?? [];
  const rest = globals.slice(directives.length);
  return `#version ${version}\n${directives}precision mediump float;\n${rest}\nvoid main() {${body}}\n`;
}

async function checkLine(line: string): Promise<Outcome> {
  const misses: { where: string; message: string; detail: string }[] = [];
  for (const { webgl, version } of settings) {
    const device = { webgl, extensions };
    const source = expand(line, version);
    for (const stage of ["vertex", "fragment"] as const) {
      const reference = await compileInChromium(device, stage, source);
      const ours = compileAll([{ stage, source }], { env: envOf(device), ...(await describeDevice(device)) });
      const outcome = judge(ours, reference.ok ? "success" : "compile error", firstLine(reference.log));
      if (outcome.status === "fail") misses.push({ ...outcome, where: `${webgl}/${version}/${stage}` });
    }
  }
  const [first] = misses;
  return first === undefined
    ? { status: "pass" }
    : fail(`${misses.map(({ where }) => where)}: ${first.message}`, first.detail);
}

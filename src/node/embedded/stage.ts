import type { Stage } from "../../lang/stages.ts";
import type { Token } from "./scan.ts";

const NAME_WORDS: ReadonlyMap<string, Stage> = new Map([
  ...["vertex", "vert", "vs", "vshader"].map((word) => [word, "vertex"] as const),
  ...["fragment", "frag", "fs", "fshader"].map((word) => [word, "fragment"] as const),
]);
const FILLER_WORD = /^(shader|source|src|code|glsl)$/;

const SIGNS: readonly (readonly [Stage, RegExp])[] = [
  ["compute", /^(local_size_x|gl_GlobalInvocationID)$/],
  ["geometry", /^EmitVertex$/],
  ["tess-evaluation", /^gl_TessCoord$/],
  ["tess-control", /^gl_TessLevelOuter$/],
  ["vertex", /^(gl_Position|gl_PointSize|gl_VertexID|gl_InstanceID|attribute)$/],
  ["fragment", /^(gl_Frag\w+|gl_PointCoord|gl_FrontFacing|discard|dFdx|dFdy|fwidth|mainImage)$/],
];

/** From what the code uses, and from the name of the variable or property that holds it, such as `blurFrag`. */
export function inferStage(tokens: readonly Token[], name = ""): Stage | undefined {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  const telling = words.filter((word) => !FILLER_WORD.test(word));
  const named = telling.flatMap((word) => NAME_WORDS.get(word) ?? []).at(-1);
  // `vertexShader` leaves no doubt, but `vertexColors` may be either.
  if (named !== undefined && telling.length === 1) return named;
  const used = SIGNS.filter(([, sign]) => tokens.some(({ text }) => sign.test(text))).map(([stage]) => stage);
  return named !== undefined && used.includes(named) ? named : (used[0] ?? named);
}

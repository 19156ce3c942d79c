/** Small random changes to a shader. This shares no code with the compiler, whose preprocessor is under test. */
import type { Random } from "../harness/random.ts";

export interface Token {
  readonly text: string;
  readonly start: number;
  /** The number of conditional directives before it. A region is live or dead as a whole. */
  readonly region: number;
  readonly inDirective: boolean;
}

export interface ScannedShader {
  readonly source: string;
  readonly tokens: readonly Token[];
  /** Where each region but the first starts. */
  readonly regionStarts: readonly number[];
}

export interface Mutant {
  readonly source: string;
  /** Such as "line 12: vec3 became ivec3". */
  readonly description: string;
}

/** The first three change a type, a name or a qualifier outside any directive. */
export type MutationKind = "type" | "name" | "qualifier" | "drop" | "swap" | "operator" | "literal" | "directive";

const words = (text: string): string[] => text.split(" ");
const types = words(
  "void float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 bvec2 bvec3 mat2 mat3 mat4 mat3x4 " +
    "sampler2D samplerCube sampler3D sampler2DShadow isampler2D usampler2D",
);
const qualifiers = words(
  "const uniform attribute varying in out inout flat smooth centroid invariant lowp mediump highp",
);
const keywords = words(
  "if else for while do return break continue discard struct precision layout switch case default",
);
const operators = words("+ - * / % < > <= >= == != && || ^^ & | << = += -= *= /= ++ -- ! ~ ? ,");
const literals = words("0 1 2 -1 5 1u 0.0 1.0 .5 1e3 1.0f 0x10 08 4294967296 true false");

const tokenPattern =
  /\/\/(?:\\\r?\n|.)*|\/\*[\s\S]*?\*\/|\\\r?\n|(\n|[A-Za-z_]\w*|\.?\d(?:[eE][+-]|[\w.])*|<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%<>=!&|^]=|\S)/g;

export function scan(source: string): ScannedShader {
  const tokens: Token[] = [];
  const regionStarts: number[] = [];
  let line: string[] = [];
  for (const match of source.matchAll(tokenPattern)) {
    const text = match[1];
    if (text === "\n") {
      if (line[0] === "#" && /^(if|ifdef|ifndef|elif|else|endif)$/.test(line[1] ?? ""))
        regionStarts.push(match.index + 1);
      line = [];
    } else if (text !== undefined) {
      line.push(text);
      tokens.push({ text, start: match.index, region: regionStarts.length, inDirective: line[0] === "#" });
    }
  }
  return { source, tokens, regionStarts };
}

/** The shader with an #error in every region: a compiler's log then names the live ones. */
export function withRegionMarkers({ source, regionStarts }: ScannedShader): string {
  const marked = regionStarts.map(
    (start, index) => `#error live_region_${index + 1}\n${source.slice(start, regionStarts[index + 1])}`,
  );
  return source.slice(0, regionStarts[0]) + marked.join("");
}

export function liveRegionsInLog(log: string): Set<number> {
  return new Set([0, ...[...log.matchAll(/live_region_(\d+)/g)].map((match) => Number(match[1]))]);
}

/** Changes live text only. Gives undefined if the shader has no token of that kind. */
export function mutate(
  shader: ScannedShader,
  liveRegions: ReadonlySet<number>,
  kind: MutationKind,
  random: Random,
): Mutant | undefined {
  const live = shader.tokens.filter((token) => liveRegions.has(token.region));
  const tokens = live.filter((token) => token.inDirective === (kind === "directive"));
  const candidates = tokens.filter((token) => isCandidate(token.text, kind));
  if (candidates.length === 0) return undefined;
  const token = random.pick(candidates);
  const index = tokens.indexOf(token);
  const next = tokens[index + 1];

  if (kind === "swap" || (kind === "directive" && random.chance(50))) {
    if (next === undefined || next.text === token.text) return undefined;
    const source = replace(replace(shader.source, next, token.text), token, next.text);
    return { source, description: `${lineOf(shader, token)}: ${token.text} and ${next.text} swapped` };
  }
  const choices = replacementsFor(kind, tokens.slice(Math.max(0, index - 150), index + 50));
  const others = choices.filter((choice) => choice !== token.text);
  if (others.length === 0) return undefined;
  const text = random.pick(others);
  const change = text === "" ? "dropped" : `became ${text}`;
  return {
    source: replace(shader.source, token, text),
    description: `${lineOf(shader, token)}: ${token.text} ${change}`,
  };
}

function isCandidate(text: string, kind: MutationKind): boolean {
  switch (kind) {
    case "type":
      return types.includes(text);
    case "qualifier":
      return qualifiers.includes(text);
    case "name":
      return /^[A-Za-z_]/.test(text) && ![types, qualifiers, keywords, literals].some((list) => list.includes(text));
    case "operator":
      return operators.includes(text);
    case "literal":
      return /^\.?\d/.test(text);
    default:
      return true;
  }
}

/** Nearby names are likely to be in scope, which tests the type rules rather than only the symbol table. */
function replacementsFor(kind: MutationKind, nearby: readonly Token[]): string[] {
  switch (kind) {
    case "type":
      return types;
    case "qualifier":
      return [...qualifiers, "", ""];
    case "name":
      return nearby.map((token) => token.text).filter((text) => isCandidate(text, "name"));
    case "operator":
      return operators;
    case "literal":
      return literals;
    default:
      return [""];
  }
}

/** The spaces keep the new token from joining its neighbours. */
function replace(source: string, token: Token, text: string): string {
  return `${source.slice(0, token.start)} ${text} ${source.slice(token.start + token.text.length)}`;
}

function lineOf(shader: ScannedShader, token: Token): string {
  return `line ${shader.source.slice(0, token.start).split("\n").length}`;
}

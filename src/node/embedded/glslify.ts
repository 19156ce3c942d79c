/** What glslify's pragmas say, and which names of a module are its own. */
import { type Directive, isName, type Token } from "./scan.ts";

export interface Requirement {
  readonly kind: "require";
  readonly alias: string;
  readonly path: string;
  /** Names in the module, and the requiring file's text for each. */
  readonly bindings: ReadonlyMap<string, string>;
}

export type Pragma = Requirement | { readonly kind: "export"; readonly name: string } | { readonly kind: "malformed" };

function splitAtCommas(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "(") depth++;
    if (character === ")") depth--;
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}

function readRequirement(alias: string, list: string): Pragma {
  const [quotedPath, ...assignments] = splitAtCommas(list);
  const path = quotedPath.replace(/^(["'])(.*)\1$/, "$2");
  const bindings = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name, value] = /^([A-Za-z_]\w*)\s*=\s*(.+)$/.exec(assignment) ?? [];
    if (name === undefined) return { kind: "malformed" };
    bindings.set(name, value);
  }
  return /^[^"]+$/.test(path) ? { kind: "require", alias, path, bindings } : { kind: "malformed" };
}

/** `undefined` for any other directive. */
export function readPragma({ name, operands, end }: Directive, text: string): Pragma | undefined {
  if (name !== "pragma" || operands[0]?.text !== "glslify") return undefined;
  const body = text.slice(operands[0].end, end).replace(/\\(\r\n?|\n)/g, " ");
  const exported = /^\s*:\s*export\s*\(\s*([A-Za-z_]\w*)\s*\)[\s;]*$/.exec(body);
  if (exported !== null) return { kind: "export", name: exported[1] };
  const required = /^\s*:\s*([A-Za-z_]\w*)\s*=\s*require\s*\((.*)\)[\s;]*$/.exec(body);
  return required === null ? { kind: "malformed" } : readRequirement(required[1], required[2]);
}

/** The host finds these by name, so a module shares them with everybody. */
const SHARING_WORDS = new Set(["uniform", "attribute", "varying", "in", "out", "buffer", "precision", "invariant"]);

export interface Declarations {
  /** Functions, structs, constants and plain globals. */
  readonly own: Set<string>;
  readonly shared: Set<string>;
  /** The names of fields where a struct or a block declares them. */
  readonly fields: Set<Token>;
}

function nestingChange(text: string): number {
  if ("{([".includes(text)) return 1;
  return "})]".includes(text) ? -1 : 0;
}

export function declarationsOf(allTokens: readonly Token[]): Declarations {
  const tokens = allTokens.filter((token) => token.directive === undefined);
  const found: Declarations = { own: new Set(), shared: new Set(), fields: new Set() };
  let depth = 0;
  let fieldDepth = -1;
  let isShared = false;
  for (const [index, token] of tokens.entries()) {
    const { text } = token;
    const before = tokens[index - 1];
    const after = tokens[index + 1]?.text ?? "";
    const opensStruct = before?.text === "struct" || tokens[index - 2]?.text === "struct";
    if (text === "{" && (opensStruct || (depth === 0 && isShared))) fieldDepth = depth + 1;
    if (text === "}" && depth === fieldDepth) fieldDepth = -1;
    depth += nestingChange(text);
    if (depth === 0 && text === ";") isShared = false;
    if (depth === 0 && SHARING_WORDS.has(text)) isShared = true;

    const followsType = isName(before) || /^[,\]}]$/.test(before?.text ?? "");
    const isArrayType = after === "[" && (before?.text === "}" || before?.text === "const");
    if (!isName(token) || !followsType || isArrayType || !/^[;,=([{]$/.test(after)) continue;
    if (depth === fieldDepth) found.fields.add(token);
    else if (depth === 0) (isShared ? found.shared : found.own).add(text);
  }
  return found;
}

/** Where a module may be, best first; `manifest` is the text of the package.json in that folder, if there is one. */
export function* moduleCandidates(path: string, manifest: () => string | undefined): Generator<string> {
  yield `${path}.glsl`;
  yield path;
  const entry = packageEntry(manifest());
  if (entry !== undefined) yield `${path}/${entry}`;
  yield `${path}/index.glsl`;
}

function packageEntry(manifest: string | undefined): string | undefined {
  try {
    const { glslify, main } = JSON.parse(manifest ?? "{}");
    return [glslify, main].find((entry) => typeof entry === "string" && entry.endsWith(".glsl"));
  } catch {
    return undefined;
  }
}

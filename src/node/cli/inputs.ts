import { readdirSync } from "node:fs";
import { basename, dirname, join, normalize, resolve, sep } from "node:path";
import { didYouMean } from "../../base/suggest.ts";
import { STAGES, type Stage } from "../../lang/stages.ts";
import { readBytes, statOf } from "../project/files.ts";
import { isSurelyShader, parseShaderName } from "../project/suffixes.ts";
import { UsageError } from "./errors.ts";
import { readStandardInput } from "./files.ts";

export const STANDARD_INPUT = "<stdin>";

export interface FoundFile {
  readonly path: string;
  /** The user gave this very file, and not a folder or a pattern that holds it. */
  readonly isNamed: boolean;
}

export interface Input extends FoundFile {
  readonly stage: Stage;
  read(): Uint8Array;
}

export interface Search {
  /** For messages: "shaders". */
  readonly noun: string;
  readonly hint: string;
  wants(path: string, isInFolder: boolean): boolean;
}

function missing(path: string): UsageError {
  const folder = dirname(path);
  const neighbours = statOf(folder)?.isDirectory() ? readdirSync(folder) : [];
  return new UsageError(`cannot find ${path}`, didYouMean(basename(path), neighbours));
}

async function expand(path: string, search: Search): Promise<FoundFile[]> {
  const stats = statOf(path);
  if (path === "-") return [{ path: STANDARD_INPUT, isNamed: true }];
  if (stats !== undefined && !stats.isDirectory()) return [{ path: normalize(path), isNamed: true }];

  const { glob, isDynamicPattern } = await import("tinyglobby");
  const isFolder = stats !== undefined;
  if (!isFolder && (path === "" || !isDynamicPattern(path))) throw missing(path);
  const ignore = isFolder || !path.includes("node_modules") ? ["**/node_modules/**"] : [];
  const matches = isFolder
    ? (await glob("**/*", { cwd: path, ignore })).map((match) => join(path, match))
    : await glob(path.replaceAll(sep, "/"), { ignore, absolute: resolve(path) === normalize(path) });
  const wanted = matches.filter((match) => search.wants(match, isFolder)).sort();
  if (wanted.length === 0) {
    const message = isFolder ? `there are no ${search.noun} in ${path}` : `no ${search.noun} match ${path}`;
    throw new UsageError(message, search.hint);
  }
  return wanted.map((match) => ({ path: normalize(match), isNamed: false }));
}

/** The files that paths, folders and patterns stand for, each once. */
export async function findFiles(paths: readonly string[], search: Search): Promise<FoundFile[]> {
  const files = new Map<string, FoundFile>();
  for (const path of paths) {
    for (const file of await expand(path, search)) {
      if (!files.has(resolve(file.path))) files.set(resolve(file.path), file);
    }
  }
  return [...files.values()];
}

const SUFFIX_HINT = "a shader's name ends in .vert, .frag, .vs, .fs, .vert.glsl or the like; for others, pass --stage";

function unknownStage(path: string): UsageError {
  const subject = path === STANDARD_INPUT ? "standard input" : path;
  const rename = path === STANDARD_INPUT ? "" : ", or name the file like mesh.vert or mesh.frag";
  return new UsageError(`cannot tell the stage of ${subject}`, `pass --stage ${STAGES.join("|")}${rename}`);
}

/** Folders and patterns yield nothing from under `outputFolder`, unless that is where the user points. */
export async function findShaders(paths: readonly string[], stage?: Stage, outputFolder?: string): Promise<Input[]> {
  const output = outputFolder === undefined ? undefined : join(resolve(outputFolder), sep);
  const isOutput = (path: string): boolean => output !== undefined && join(resolve(path), sep).startsWith(output);
  const skipsOutput = !paths.some(isOutput);
  const wants = (path: string, isInFolder: boolean): boolean => {
    if (skipsOutput && isOutput(path)) return false;
    if (!isInFolder) return stage !== undefined || parseShaderName(path) !== undefined;
    return isSurelyShader(path) || (stage !== undefined && /\.glsl$/i.test(path));
  };
  const files = await findFiles(paths, { noun: "shaders", hint: SUFFIX_HINT, wants });

  // `--stage` is for the files whose names do not say. Where there is none such, it is meant to overrule the name.
  const overrules = stage !== undefined && files.every((file) => file.isNamed && parseShaderName(file.path));
  const inputs: Input[] = [];
  for (const file of files) {
    const ownStage = overrules ? stage : (parseShaderName(file.path)?.stage ?? stage);
    if (ownStage === undefined) throw unknownStage(file.path);
    const piped = file.path === STANDARD_INPUT ? await readStandardInput() : undefined;
    inputs.push({ ...file, stage: ownStage, read: () => piped ?? readBytes(file.path) });
  }
  return inputs;
}

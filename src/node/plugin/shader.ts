/** Makes a module of a shader file. What is checked is the inlined text, and so exactly what the app gets. */
import { dirname, resolve } from "node:path";
import { type Diagnostic, hasErrors } from "../../base/diagnostics.ts";
import { didYouMean } from "../../base/suggest.ts";
import { checkPartial } from "../embedded/check.ts";
import { importFaults } from "../embedded/imports.ts";
import type { Inlined } from "../embedded/inline.ts";
import { Document } from "../embedded/mapped-text.ts";
import { hasMain, scan } from "../embedded/scan.ts";
import { inferStage } from "../embedded/stage.ts";
import { type CheckedUnits, checkUnits, partnersOf } from "../project/check.ts";
import type { Project } from "../project/project.ts";
import { parseShaderName } from "../project/suffixes.ts";
import type { Job, Outcome } from "./job.ts";
import { TARGETS, type Target, targetModule } from "./targets.ts";
import { isComplete, minified, stringModule, withDefines } from "./text.ts";

/** Their includes are resolved, and nothing else is done to them. */
const OTHER_LANGUAGE = /\.(wgsl|slang|hlsl|metal|msl)$/i;

type Verdict = Pick<CheckedUnits, "diagnostics"> & Partial<CheckedUnits>;

function badImport(path: string, message: string, hint: string | undefined): Outcome {
  const place = new Document(path, "").excerpt(0, 0);
  const notes = hint === undefined ? [] : [{ message: hint }];
  return { diagnostics: [{ severity: "error", code: "bad-import", message, ...place, notes }] };
}

function checkTogether(job: Job, project: Project, shaders: readonly Inlined[]): CheckedUnits {
  const units = shaders.map(({ mapped }) => ({ path: mapped.name, text: mapped.text }));
  const checked = checkUnits(project, units, undefined, job.reads);
  return { ...checked, diagnostics: relocated(checked.diagnostics, shaders) };
}

function relocated(diagnostics: readonly Diagnostic[], shaders: readonly Inlined[]): Diagnostic[] {
  return shaders.reduce((list, shader) => shader.relocate(list), [...diagnostics]);
}

function inlineFile(job: Job, path: string): Inlined | undefined {
  const text = job.project.read(path, job.reads);
  return text === undefined ? undefined : job.inline(text, path);
}

function namesakes(job: Job): Inlined[] {
  return partnersOf(job.project, job.path).flatMap((path) => inlineFile(job, path) ?? []);
}

/** A file with no `main` is for the app to put into a shader that we do not see. */
function checkPiece(job: Job, project: Project, shader: Inlined): Verdict {
  const { path, reads } = job;
  const { text } = shader.mapped;
  const stage = project.stageOf(path, text) ?? inferStage(scan(text));
  const piece = { text, holes: [], stage, defines: {}, isOpen: true };
  const diagnostics = checkPartial(
    piece,
    path,
    (source, options) => checkUnits(project, [{ path, text: source, ...options }], undefined, reads).diagnostics,
  );
  return { diagnostics: shader.relocate(diagnostics) };
}

/** The fragment shader answers for the link, so that a fault between two stages is reported once. */
function checkWhole(job: Job, project: Project, shader: Inlined): Verdict {
  const alone = checkTogether(job, project, [shader]);
  const partners = alone.ok && alone.units[0].checked.stage === "fragment" ? namesakes(job) : [];
  if (partners.length === 0) return alone;
  const isSound = (partner: Inlined): boolean => checkTogether(job, project, [partner]).ok;
  const together = checkTogether(job, project, [shader, ...partners]);
  if (together.ok || !partners.every(isSound)) return alone;
  return { diagnostics: together.diagnostics };
}

function check(job: Job, shader: Inlined, isGlsl: boolean): Verdict {
  const { mapped } = shader;
  const isChecked = isGlsl && job.options.check !== false && !job.settings.isIgnored;
  if (!isChecked) return { diagnostics: shader.relocate(importFaults(mapped)) };
  if (hasMain(scan(mapped.text))) return job.underBestPreset((project) => checkWhole(job, project, shader));
  const verdict = job.underBestPreset((project) => checkPiece(job, project, shader));
  return hasErrors(verdict.diagnostics) ? verdict : { diagnostics: shader.relocate(importFaults(mapped)) };
}

async function loadText(job: Job, shader: Inlined): Promise<Outcome> {
  const { path, options, settings } = job;
  const isGlsl = !OTHER_LANGUAGE.test(path);
  const verdict = check(job, shader, isGlsl);
  const diagnostics = [...shader.duplicates, ...verdict.diagnostics];
  const isSound = !hasErrors(diagnostics);
  if (!isSound && options.check !== "warn") return { diagnostics };

  const mapped = isGlsl ? withDefines(shader.mapped, settings.defines) : shader.mapped;
  let { text } = mapped;
  if (job.minifies && isGlsl && isSound) {
    // Under a preset that we inferred, the program is more than the shader.
    const isWhole = verdict.units?.[0].checked.asWritten && isComplete(job, shader.mapped.text);
    text = minified(job, text, isWhole ? verdict.program : undefined);
  }
  text = (await options.onComplete?.(text, path)) ?? text;
  return { ...stringModule(text, mapped), diagnostics };
}

async function loadTarget(job: Job, shader: Inlined, target: Target, query: URLSearchParams): Promise<Outcome> {
  const { path } = job;
  if (OTHER_LANGUAGE.test(path)) return badImport(path, "this file is not GLSL", "import it without a query");
  const named = query.getAll("with").filter((other) => other !== "");
  const partners = query.has("with") ? [] : namesakes(job);
  for (const other of named) {
    // A dev server takes the query from anybody, and an error shows the file's text.
    const isShader = parseShaderName(other) !== undefined || /\.glsl$/i.test(other);
    const partner = isShader ? inlineFile(job, resolve(dirname(path), other)) : undefined;
    if (partner === undefined)
      return badImport(path, `cannot find the shader \`${other}\` to link with`, "its path starts from this file");
    partners.push(partner);
  }
  const shaders = [shader, ...partners];
  const { diagnostics, program, units } = job.underBestPreset((project) => checkTogether(job, project, shaders));
  if (program === undefined || hasErrors(diagnostics)) return { diagnostics };
  const output = await target(program, units[0].checked.stage, job.minifies);
  const later = units.reduce(
    (list, { checked }) => checked.restore(list),
    output.diagnostics.slice(program.diagnostics.length),
  );
  const all = [...diagnostics, ...relocated(later, shaders)];
  return hasErrors(all) ? { diagnostics: all } : { code: targetModule(output), diagnostics: all };
}

/** `undefined` if there is no such file: another plugin may have made the name up. */
export async function loadShader(job: Job, query: URLSearchParams): Promise<Outcome | undefined> {
  const shader = inlineFile(job, job.path);
  const refusal = job.reads.refused.get(job.path);
  if (refusal !== undefined) return badImport(job.path, refusal, "list its folder in the plugin's `includePaths`");
  if (shader === undefined) return undefined;
  if (job.settings.faults.length > 0) return { diagnostics: job.settings.faults };
  for (const [word, value] of query) {
    const target = TARGETS.get(word);
    if (target !== undefined) return loadTarget(job, shader, target, query);
    const hint = value === "" ? didYouMean(word, [...TARGETS.keys()]) : undefined;
    if (hint !== undefined) return badImport(job.path, `there is no \`?${word}\` to import a shader as`, hint);
  }
  return loadText(job, shader);
}

/** Checks the templates of a script, writes their imports into them, and minifies them if asked. */
import { minifyTemplate } from "../../api/minify.ts";
import { type Diagnostic, hasErrors } from "../../base/diagnostics.ts";
import { checkEmbedded } from "../embedded/check.ts";
import { Document, type Edit, edited, type MappedText } from "../embedded/mapped-text.ts";
import { HOLE } from "../embedded/scan.ts";
import { readScript, type Template } from "../embedded/syntax.ts";
import { Evaluator, rangeOf } from "../embedded/values.ts";
import { checkUnits } from "../project/check.ts";
import type { Job, Outcome } from "./job.ts";
import { sourceMapOf } from "./source-map.ts";

const MAY_IMPORT = /#\s*(?:include\s*[^\s<]|include\s*<[^>\n]*[./]|pragma\s+glslify)/;

function check(job: Job, code: string): Diagnostic[] {
  const { project, path, reads } = job;
  return checkEmbedded(code, path, (source, options) => {
    const { mapped, relocate } = job.inline(source);
    return relocate(checkUnits(project, [{ path, text: mapped.text, ...options }], undefined, reads).diagnostics);
  });
}

/** Continued lines are joined, so that the text means the same to a tag that reads it raw. */
function escaped(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replaceAll("\\\n", "")
    .replace(/\\|`|\$\{/g, "\\$&");
}

function editsOf(job: Job, template: Template, written: readonly string[], minifies: boolean): Edit[] {
  let parts = written;
  if (MAY_IMPORT.test(parts.join(HOLE))) parts = job.inline(parts.join(HOLE)).mapped.text.split(HOLE);
  if (parts.length !== written.length) return [];
  const small = minifies ? minifyTemplate(parts, { name: job.path, keep: job.options.keep }) : undefined;
  if (small?.ok) parts = small.parts;
  return template.quasis.flatMap((quasi, index) => {
    const [start, end] = rangeOf(quasi);
    return parts[index] === written[index] ? [] : { start, end, text: escaped(parts[index]) };
  });
}

/** Each word and sign of the script that we did not touch maps to itself. */
function* wordPlaces({ text }: MappedText): Generator<[number, number]> {
  for (const { index } of text.matchAll(/\w+|\S/g)) yield [index, index];
}

function rewritten(job: Job, code: string): MappedText | undefined {
  const minifies = job.minifies && job.options.embedded === "minify";
  const script = minifies || MAY_IMPORT.test(code) ? readScript(code, job.path) : undefined;
  if (script === undefined) return undefined;
  const document = new Document(job.path, code);
  const edits = script.templates.flatMap((template) => {
    const parts = new Evaluator(document, script)
      .partsOf(template)
      .map((part) => part.map(({ text }) => text).join(""));
    return editsOf(job, template, parts, minifies);
  });
  return edits.length === 0 ? undefined : edited(document, edits);
}

export function transformScript(job: Job, code: string): Outcome {
  const { faults, isIgnored } = job.settings;
  if (faults.length > 0) return { diagnostics: faults };
  const isChecked = job.options.check !== false && !isIgnored;
  const diagnostics = isChecked ? check(job, code) : [];
  const mapped = hasErrors(diagnostics) && job.options.check !== "warn" ? undefined : rewritten(job, code);
  if (mapped === undefined) return { diagnostics };
  return { code: mapped.text, map: sourceMapOf(mapped, mapped, wordPlaces(mapped)), diagnostics };
}

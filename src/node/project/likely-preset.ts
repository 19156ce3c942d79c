import { type Diagnostic, hasErrors } from "../../base/diagnostics.ts";
import { weightOfErrors } from "../../service/presets/attempt.ts";
import type { FileSettings } from "./project.ts";

function isForWeb({ env = "webgl2" }: FileSettings): boolean {
  return env === "webgl1" || env === "webgl2";
}

/** A shader with a `#version` that the engine does not take is not for that engine, whatever else is wrong with it. */
function refusesVersion(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ code }) => code === "misplaced-version");
}

/**
 * Where nobody has said which engine completes a program, it may be for none, or for any that its package depends on.
 * The attempt with the least errors counts. `settings` are those of each of the program's files.
 */
export function underLikelyPreset<Result extends { readonly diagnostics: readonly Diagnostic[] }>(
  settings: readonly FileSettings[],
  attempt: (settings: readonly FileSettings[]) => Result,
): Result {
  let best = attempt(settings);
  if (!hasErrors(best.diagnostics) || !settings.every((each) => each.isPresetOpen && isForWeb(each))) return best;
  for (const preset of settings[0].engines()) {
    const result = attempt(settings.map((each) => ({ ...each, preset, hasEngine: true })));
    const fits = weightOfErrors(result.diagnostics) <= weightOfErrors(best.diagnostics);
    if (fits && !refusesVersion(result.diagnostics)) best = result;
    if (!hasErrors(best.diagnostics)) break;
  }
  return best;
}

import { type Diagnostic, hasErrors } from "../../base/diagnostics.ts";
import { checkEmbedded } from "../embedded/check.ts";
import { checkUnits } from "./check.ts";
import type { Project } from "./project.ts";
import { createReads, type Reads } from "./reader.ts";

export interface CheckedScript {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly reads: Reads;
}

/** Checks the shaders in a JavaScript or TypeScript file, each under that file's settings. */
export function checkScript(project: Project, path: string, code: string, reads: Reads = createReads()): CheckedScript {
  const { faults } = project.settingsFor(path, reads);
  if (faults.length > 0) return { ok: false, diagnostics: faults, reads };
  const diagnostics = checkEmbedded(
    code,
    path,
    (text, options) => checkUnits(project, [{ path, text, ...options }], undefined, reads).diagnostics,
  );
  return { ok: !hasErrors(diagnostics), diagnostics, reads };
}

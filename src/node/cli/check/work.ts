import type { Diagnostic } from "../../../base/diagnostics.ts";
import { isScript } from "../../embedded/marks.ts";
import { checkUnits } from "../../project/check.ts";
import type { Reads } from "../../project/reader.ts";
import type { Sources } from "../batch.ts";
import { withFlags } from "../errors.ts";
import { textOf } from "../inputs.ts";
import type { BatchFlags, LinkFlags, ShaderFlags } from "../options.ts";
import { linkOptionsOf, pathsOf } from "../programs.ts";
import { projectOf } from "../settings.ts";
import type { Work } from "../threads.ts";

export interface CheckFlags extends ShaderFlags, LinkFlags, BatchFlags {}

export interface CheckResult {
  readonly files: string[];
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly reads: Reads;
}

/** Checks one program, or one script. */
export function createWork(flags: CheckFlags): Work<Sources, CheckResult> {
  const project = projectOf(flags);
  return async (group) => {
    const units = group.map((source) => ({ path: source.path, stage: source.stage, text: textOf(source) }));
    const [{ path, text }] = units;
    const scripts = isScript(path) ? await import("../../project/script.ts") : undefined;
    const { ok, diagnostics, reads } = withFlags(
      () => scripts?.checkScript(project, path, text) ?? checkUnits(project, units, linkOptionsOf(flags)),
    );
    return { files: pathsOf(group), ok, diagnostics, reads };
  };
}

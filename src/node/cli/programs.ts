import type { LinkOptions } from "../../api/link.ts";
import { createProgram, type Program, partsOf } from "../../api/program.ts";
import { decodeSource } from "../../base/decode.ts";
import { type Diagnostic, hasErrors } from "../../base/diagnostics.ts";
import { alone, groupByName, isOnePipeline } from "../project/groups.ts";
import { underLikelyPreset } from "../project/likely-preset.ts";
import type { FileSettings, Project } from "../project/project.ts";
import {
  type CompiledUnit,
  compileUnit,
  type LinkedUnits,
  linkUnits,
  type Unit,
  type UnitContext,
} from "../project/units.ts";
import { applyLevels } from "../project/warnings.ts";
import { withFlags } from "./errors.ts";
import type { Input, Source } from "./inputs.ts";
import type { LinkFlags, ShaderFlags } from "./options.ts";
import { projectOf, settingsOf } from "./settings.ts";
import { mapWithProgress } from "./terminal.ts";

/** The files of one program. */
export type Group = readonly Input[];

/** Stages with the same name form a program. With `joinsNamed`, so do files that were given as one pipeline. */
export function groupInputs<File extends Source>(
  files: readonly File[],
  flags: LinkFlags,
  joinsNamed: boolean,
): (readonly File[])[] {
  if (flags.link !== undefined) return flags.link ? [files] : alone(files);
  const isNamedPipeline = files.every((file) => file.isNamed) && isOnePipeline(files);
  return joinsNamed && isNamedPipeline ? [files] : groupByName(files);
}

export function pathsOf(group: readonly Source[]): string[] {
  return group.map((file) => file.path);
}

export function linkOptionsOf({ complete, separable, capture }: LinkFlags): LinkOptions {
  return { complete, separable, transformFeedbackVaryings: capture };
}

export interface OpenProgram {
  /** Its diagnostics are as the user should see them. */
  readonly program: Program;
  readonly units: readonly CompiledUnit[];
  /** Of each file, with the preset under which it was compiled. */
  readonly settings: readonly FileSettings[];
  /** Likewise, those of a result that was made of the program. */
  diagnosticsOf(result: { readonly diagnostics: readonly Diagnostic[] }): Diagnostic[];
}

/** Compiles and links as the flags and each file's config say. */
export class Toolchain {
  readonly project: Project;
  private readonly flags: ShaderFlags & LinkFlags;

  constructor(flags: ShaderFlags & LinkFlags) {
    this.flags = flags;
    this.project = projectOf(flags);
  }

  /** Only the settings make a library of a file. */
  unitOf({ path, stage, read }: Input, { library = false }: FileSettings): Unit {
    return { path, stage, text: decodeSource(read()), library };
  }

  /** `contexts` has one for each file. Without a variant in them, only `defines` and `-D` count. */
  open(group: Group, contexts: readonly UnitContext[] = []): OpenProgram {
    const stated = group.map(({ path }, index) => contexts[index]?.settings ?? settingsOf(this.project, path));
    const attempt = (settings: readonly FileSettings[]): LinkedUnits & Pick<OpenProgram, "units" | "settings"> => {
      const units = group.map((input, index) => {
        const context = { variant: {}, ...contexts[index], settings: settings[index] };
        return compileUnit(this.project, this.unitOf(input, context.settings), context);
      });
      return { ...linkUnits(units, linkOptionsOf(this.flags)), units, settings };
    };
    const { units, settings, ...linked } = withFlags(() => underLikelyPreset(stated, attempt));
    const levelled = (found: readonly Diagnostic[]): Diagnostic[] => applyLevels(found, pathsOf(group), settings);
    const diagnostics = levelled(linked.diagnostics);
    const ok = linked.program.ok && !hasErrors(diagnostics);
    const parts = (ok && partsOf(linked.program)) || { linked: null, assumptions: [] };
    return {
      program: createProgram({ ok, diagnostics, reflection: linked.program.reflection }, parts),
      units,
      settings,
      diagnosticsOf: (result) => [
        ...diagnostics,
        ...levelled(linked.restore(result.diagnostics.slice(diagnostics.length))),
      ],
    };
  }

  link(group: Group): Program {
    return this.open(group).program;
  }

  /** Keeps only what `use` makes of each program, so that a long run holds one tree at a time. */
  linkEach<Result>(groups: readonly Group[], use: (program: Program, group: Group) => Result): Result[] {
    return mapWithProgress(
      groups,
      (group) => group[0].path,
      (group) => use(this.link(group), group),
    );
  }
}

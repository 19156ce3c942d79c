/** What the work on one imported file needs, whatever the bundler. */
import { dirname, join, resolve } from "node:path";
import type { Diagnostic } from "../../base/diagnostics.ts";
import type { IncludeResolver } from "../../front/preprocess/includes.ts";
import { LINT_CODES } from "../../passes/lint/codes.ts";
import type { PresetName } from "../../service/presets/names.ts";
import { type Inlined, inlineImports } from "../embedded/inline.ts";
import { isScript } from "../embedded/marks.ts";
import { isInPackage } from "../project/files.ts";
import { type FileSettings, Project } from "../project/project.ts";
import { createReads, type Reads } from "../project/reader.ts";
import type { PluginOptions } from "./types.ts";
import { enginesAround, workspaceOf } from "./workspace.ts";

/** What the bundler tells us of itself. */
export interface Host {
  folder: string;
  isProduction: boolean;
  /** The folders that a dev server may serve. Without them, the workspace's files and the shader's may be read. */
  servedFolders?: readonly string[];
}

export interface Outcome {
  /** `undefined` leaves the module as it is. */
  readonly code?: string;
  readonly map?: string;
  readonly diagnostics: readonly Diagnostic[];
}

interface WithDiagnostics {
  readonly diagnostics: readonly Diagnostic[];
}

function errorCount({ diagnostics }: WithDiagnostics): number {
  return diagnostics.filter(({ severity }) => severity === "error").length;
}

export class Job {
  readonly path: string;
  readonly options: PluginOptions;
  readonly reads: Reads = createReads();
  readonly project: Project;
  readonly settings: FileSettings;
  readonly minifies: boolean;
  /** Those that the project depends on. */
  readonly engines: readonly PresetName[];
  private readonly host: Host;
  private readonly roots: readonly string[];

  constructor(path: string, options: PluginOptions, host: Host) {
    this.path = path;
    this.options = options;
    this.host = host;
    this.minifies = options.minify ?? host.isProduction;
    const folders = host.servedFolders ?? [host.folder, dirname(path)].map(workspaceOf);
    // The packages' folder may be a link to elsewhere.
    this.roots = [...folders, join(host.folder, "node_modules")];
    this.project = this.projectUnder(options.preset);
    this.settings = this.project.settingsFor(path, this.reads);
    this.engines = options.preset === "none" ? [] : enginesAround(path, host.folder);
  }

  private projectUnder(preset: PluginOptions["preset"]): Project {
    const { config, defines, includePaths = [] } = this.options;
    const { folder } = this.host;
    return new Project({
      roots: this.roots,
      config: config && resolve(folder, config),
      overrides: { preset, defines, includePaths: includePaths.map((each) => resolve(folder, each)) },
    });
  }

  /**
   * Where nobody has said which engine completes a shader, it may be for any that the project has, or for none. The
   * attempt with the fewest errors counts.
   */
  underBestPreset<Result extends WithDiagnostics>(attempt: (project: Project) => Result): Result {
    let best = attempt(this.project);
    if (this.settings.hasEngine || this.settings.configFile !== undefined) return best;
    for (const engine of this.engines) {
      if (errorCount(best) === 0) break;
      const result = attempt(this.projectUnder(engine));
      if (errorCount(result) <= errorCount(best)) best = result;
    }
    return best;
  }

  private resolver(path: string): IncludeResolver {
    const find = this.project.resolver(path, this.reads);
    const starts = [this.host.folder, process.cwd()].map((folder) => join(folder, this.options.root ?? ""));
    return (wanted, from, isAngled) => {
      const fromRoots = wanted.startsWith("/") ? starts.map((start) => join(start, wanted)) : [];
      for (const candidate of [...fromRoots, wanted]) {
        const found = find(candidate, from, isAngled);
        if (found !== undefined) return found;
      }
      return undefined;
    };
  }

  inline(text: string, path: string = this.path): Inlined {
    const inlined = inlineImports(text, path, this.resolver(path), { ...this.options, keepsHead: isScript(path) });
    const isOthersAdvice = ({ file, severity, code }: Diagnostic): boolean =>
      isInPackage(file) && (severity === "warning" || LINT_CODES.some((each) => each === code));
    const explained = (diagnostic: Diagnostic): Diagnostic => {
      if (diagnostic.code !== "missing-include" && diagnostic.code !== "glslify") return diagnostic;
      const reasons = [...this.reads.refused.values()].map(
        (reason) => `${reason}; list its folder in \`includePaths\``,
      );
      return { ...diagnostic, notes: [...reasons.map((message) => ({ message })), ...diagnostic.notes] };
    };
    return {
      mapped: inlined.mapped,
      duplicates: inlined.duplicates.filter(
        (each) => this.options.warnDuplicatedImports !== false && !isOthersAdvice(each),
      ),
      relocate: (found) =>
        inlined
          .relocate(found)
          .filter((each) => !isOthersAdvice(each))
          .map(explained),
    };
  }
}

import type { Program } from "../../src/api/index.ts";
import { type Analysis, analyze, checkSource, linkChecked } from "../../src/api/service.ts";
import type { Control, Project } from "../model.ts";
import { controlsOf } from "./controls.ts";

/** What is known of one project, each part made when it is first needed. */
export class Build {
  readonly project: Project;
  private madeProgram?: Program;
  private madeAnalysis?: Analysis;
  private madeControls?: Control[];

  constructor(project: Project) {
    this.project = project;
  }

  get program(): Program {
    this.madeProgram ??= linkChecked(
      this.project.files.map(({ source, ...options }) => checkSource(source, { ...options, library: false })),
    );
    return this.madeProgram;
  }

  get analysis(): Analysis {
    this.madeAnalysis ??= analyze(this.project.files.map((file) => ({ ...file, library: false })));
    return this.madeAnalysis;
  }

  get controls(): Control[] {
    this.madeControls ??= controlsOf(this.project, this.program);
    return this.madeControls;
  }
}

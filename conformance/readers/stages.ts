export type Stage = "vertex" | "tess-control" | "tess-evaluation" | "geometry" | "fragment" | "compute";

export interface ShaderSource {
  readonly stage: Stage;
  readonly source: string;
}

/** In pipeline order. */
export const suffixOfStage: ReadonlyMap<Stage, string> = new Map([
  ["vertex", "vert"],
  ["tess-control", "tesc"],
  ["tess-evaluation", "tese"],
  ["geometry", "geom"],
  ["fragment", "frag"],
  ["compute", "comp"],
]);

export function stageOfFile(path: string): Stage {
  for (const [stage, suffix] of suffixOfStage) {
    if (path.endsWith(`.${suffix}`)) return stage;
  }
  throw new Error(`${path}: the suffix names no stage`);
}

/** A language level as piglit and dEQP state it: 100, 150, 320. */
export interface Version {
  readonly number: number;
  readonly es: boolean;
}

export function versionDirective(version: Version): string {
  const suffix = version.es && version.number !== 100 ? " es" : "";
  return `#version ${version.number}${suffix}\n`;
}

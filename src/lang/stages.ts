/** In pipeline order. */
export const STAGES = ["vertex", "tess-control", "tess-evaluation", "geometry", "fragment", "compute"] as const;

export type Stage = (typeof STAGES)[number];

/** Whether a stage's inputs or outputs, other than `patch` ones, are arrays with an element to each vertex. */
export function isPerVertex(stage: Stage, storage: "in" | "out"): boolean {
  if (stage === "tess-control") return true;
  return storage === "in" && (stage === "tess-evaluation" || stage === "geometry");
}

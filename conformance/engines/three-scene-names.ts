export const SCENE_NAMES = [
  "instancing",
  "physical",
  "glass",
  "skinning",
  "other-materials",
  "post-processing",
] as const;

export type SceneName = (typeof SCENE_NAMES)[number];

/** Draws a sphere with Babylon's `ShaderMaterial`, in a page that has loaded Babylon's bundle. */
import type * as Babylon from "babylonjs";
import type { BabylonShader } from "./babylon-shaders.ts";

declare const BABYLON: typeof Babylon;

export interface BabylonPicture {
  readonly pixels: number[];
  readonly error?: string;
}

const SIZE = 48;

/** Babylon defines the macros of a setting by itself. */
const SETTINGS: Readonly<Record<NonNullable<BabylonShader["setting"]>, (mesh: Babylon.Mesh) => void>> = {
  instances(mesh) {
    for (const x of [-0.8, 0.8]) mesh.thinInstanceAdd(BABYLON.Matrix.Translation(x, 0, 0));
  },
  fog(mesh) {
    Object.assign(mesh.getScene(), { fogMode: BABYLON.Scene.FOGMODE_LINEAR, fogStart: 2.5, fogEnd: 4.5 });
  },
  "clip-plane"(mesh) {
    mesh.getScene().clipPlane = new BABYLON.Plane(1, 1, 0, -0.5);
  },
  bones(mesh) {
    const perVertex = (values: number[]): number[] => Array(mesh.getTotalVertices()).fill(values).flat();
    mesh.setVerticesData("matricesIndices", perVertex([0, 0, 0, 0]));
    mesh.setVerticesData("matricesWeights", perVertex([1, 0, 0, 0]));
    mesh.skeleton = new BABYLON.Skeleton("skeleton", "skeleton", mesh.getScene());
    new BABYLON.Bone("bone", mesh.skeleton).position = new BABYLON.Vector3(0.4, 0, 0);
  },
};

function createMaterial(
  scene: Babylon.Scene,
  { vertex, fragment, setting, defines }: BabylonShader,
): Babylon.ShaderMaterial {
  const material = new BABYLON.ShaderMaterial(
    "material",
    scene,
    { vertexSource: vertex, fragmentSource: fragment },
    {
      attributes: ["position", "normal", "uv"],
      uniforms: ["world", "view", "viewProjection", "worldViewProjection"],
      uniformBuffers: vertex.includes("sceneUboDeclaration") ? ["Scene"] : [],
      defines: Object.entries(setting === undefined ? (defines ?? {}) : {}).map((pair) => `#define ${pair.join(" ")}`),
    },
  );
  const colors = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255);
  return material.setTexture("picture", BABYLON.RawTexture.CreateRGBATexture(colors, 2, 2, scene));
}

export async function drawWithBabylon(shader: BabylonShader, includes: [string, string][]): Promise<BabylonPicture> {
  Object.assign(BABYLON.Effect.IncludesShadersStore, Object.fromEntries(includes));
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  const engine = new BABYLON.Engine(canvas, false, { preserveDrawingBuffer: true });
  engine.setSize(SIZE, SIZE);
  const scene = new BABYLON.Scene(engine);
  new BABYLON.ArcRotateCamera("camera", 1, 1.2, 4, BABYLON.Vector3.Zero(), scene);
  const mesh = BABYLON.MeshBuilder.CreateSphere("sphere", { diameter: 2, segments: 8 }, scene);
  const material = createMaterial(scene, shader);
  mesh.material = material;
  if (shader.setting !== undefined) SETTINGS[shader.setting](mesh);

  const error = await new Promise<string | undefined>((resolve) => {
    material.onError = (_: unknown, log: string): void => resolve(log);
    scene.executeWhenReady(() => resolve(undefined));
    setTimeout(() => resolve("the material never became ready"), 60_000);
  });
  if (error === undefined) scene.render();
  const pixels = await engine.readPixels(0, 0, SIZE, SIZE);
  engine.dispose();
  return { pixels: [...new Uint8Array(pixels.buffer)], error };
}

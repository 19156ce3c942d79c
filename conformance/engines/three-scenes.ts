/** Scenes for three's `WebGLRenderer`, which run in a page. They load nothing, and draw the same every time. */
import * as THREE from "three";
import { AfterimagePass } from "three/addons/postprocessing/AfterimagePass.js";
import { BokehPass } from "three/addons/postprocessing/BokehPass.js";
import { EffectComposer } from "three/addons/postprocessing/EffectComposer.js";
import { FXAAPass } from "three/addons/postprocessing/FXAAPass.js";
import { OutputPass } from "three/addons/postprocessing/OutputPass.js";
import { RenderPass } from "three/addons/postprocessing/RenderPass.js";
import { ShaderPass } from "three/addons/postprocessing/ShaderPass.js";
import { UnrealBloomPass } from "three/addons/postprocessing/UnrealBloomPass.js";
import { VignetteShader } from "three/addons/shaders/VignetteShader.js";
import type { SceneName } from "./three-scene-names.ts";

export const SIZE = 96;

/** Sets a scene up, and gives the function that draws it. */
export type SceneBuilder = (renderer: THREE.WebGLRenderer) => () => void;

function paint(colorAt: (u: number, v: number) => readonly number[]): THREE.DataTexture {
  const side = 64;
  const pixels = Array.from({ length: side * side }, (_, at) =>
    colorAt((at % side) / side, Math.floor(at / side) / side),
  );
  const bytes = Uint8Array.from(pixels.flatMap((color) => [...color, 1].map((channel) => 255 * channel)));
  const texture = new THREE.DataTexture(bytes, side, side);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

const wave = (turns: number): number => 0.5 + 0.5 * Math.sin(2 * Math.PI * turns);
const stripes = (): THREE.DataTexture => paint((u, v) => [wave(3 * u), wave(2 * v), wave(u + v)]);
const bumps = (): THREE.DataTexture => paint((u, v) => [0.35 + 0.3 * wave(4 * u), 0.35 + 0.3 * wave(4 * v), 1]);

function createCamera(): THREE.PerspectiveCamera {
  const camera = new THREE.PerspectiveCamera(45, 1, 0.5, 30);
  camera.position.set(0.4, 2, 4.5);
  camera.lookAt(0, 0, 0);
  return camera;
}

/** The objects on a floor, with a light from above that casts shadows. */
function createStage(renderer: THREE.WebGLRenderer, ...objects: THREE.Object3D[]): THREE.Scene {
  renderer.shadowMap.enabled = true;
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(9, 9), new THREE.MeshLambertMaterial({ color: 0x99aabb }));
  floor.rotation.x = -Math.PI / 2;
  floor.position.y = -1.2;
  const sun = new THREE.DirectionalLight(0xfff2dd, 2);
  sun.position.set(2, 5, 2);
  const scene = new THREE.Scene().add(floor, sun, new THREE.HemisphereLight(0xbbddff, 0x332211, 0.6), ...objects);
  scene.traverse((object: THREE.Object3D) => {
    const { isMesh = false, shadow }: { isMesh?: boolean; shadow?: THREE.LightShadow; type: string } = object;
    object.castShadow = isMesh || shadow !== undefined;
    // With variance shadows, points would be drawn into the map too, at an undefined size.
    object.receiveShadow = isMesh;
    shadow?.mapSize.set(128, 128);
  });
  return scene;
}

function drawing(renderer: THREE.WebGLRenderer, scene: THREE.Scene): () => void {
  const camera = createCamera();
  return () => renderer.render(scene, camera);
}

function placed<Thing extends THREE.Object3D>(object: Thing, x: number, y: number, z: number): Thing {
  object.position.set(x, y, z);
  return object;
}

function physical(renderer: THREE.WebGLRenderer): () => void {
  const material = new THREE.MeshPhysicalMaterial({
    map: stripes(),
    normalMap: bumps(),
    roughnessMap: stripes(),
    metalnessMap: stripes(),
    aoMap: stripes(),
    emissiveMap: stripes(),
    emissive: 0x221100,
    metalness: 0.6,
    clearcoat: 0.7,
    clearcoatRoughness: 0.3,
    sheen: 0.5,
    sheenColor: 0x4466ff,
    iridescence: 0.6,
    anisotropy: 0.4,
  });
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.7, 0.3, 48, 12), material);
  const lamp = placed(new THREE.PointLight(0xff8866, 12), -2, 1.5, 1.5);
  const spot = placed(new THREE.SpotLight(0x66ff99, 25, 0, 0.6, 0.4), 0, 3, 3);
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  return drawing(renderer, createStage(renderer, knot, lamp, spot));
}

function glass(renderer: THREE.WebGLRenderer): () => void {
  const material = new THREE.MeshPhysicalMaterial({
    transmission: 0.9,
    thickness: 0.8,
    roughness: 0.25,
    dispersion: 2,
  });
  const ball = new THREE.Mesh(new THREE.SphereGeometry(1, 24, 16), material);
  const wall = new THREE.Mesh(new THREE.BoxGeometry(3, 2, 0.2), new THREE.MeshBasicMaterial({ map: stripes() }));
  const scene = createStage(renderer, ball, placed(wall, 0.5, 0, -2));
  scene.environment = stripes();
  scene.environment.mapping = THREE.EquirectangularReflectionMapping;
  scene.background = scene.environment;
  renderer.toneMapping = THREE.AgXToneMapping;
  return drawing(renderer, scene);
}

function skinning(renderer: THREE.WebGLRenderer): () => void {
  const geometry = new THREE.CylinderGeometry(0.4, 0.4, 2.4, 12, 12);
  const { position } = geometry.attributes;
  const heights = Array.from({ length: position.count }, (_, index) => position.getY(index) / 2.4 + 0.5);
  const indices = heights.flatMap(() => [0, 1, 0, 0]);
  const weights = heights.flatMap((height) => [1 - height, height, 0, 0]);
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(indices, 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
  geometry.morphAttributes.position = [geometry.clone().scale(1.8, 1, 0.6).attributes.position];

  const limb = new THREE.SkinnedMesh(geometry, new THREE.MeshStandardMaterial({ map: stripes(), roughness: 0.5 }));
  const [root, tip] = [new THREE.Bone(), new THREE.Bone()];
  limb.add(root.add(tip));
  limb.bind(new THREE.Skeleton([root, tip]));
  limb.morphTargetInfluences?.fill(0.5, 0, 1);
  tip.rotation.z = 0.9;
  return drawing(renderer, createStage(renderer, limb));
}

function createRing(material: THREE.Material): THREE.InstancedMesh {
  const count = 14;
  const ring = new THREE.InstancedMesh(new THREE.BoxGeometry(0.5, 0.5, 0.5), material, count);
  for (let index = 0; index < count; index++) {
    const angle = (2 * Math.PI * index) / count;
    const turn = new THREE.Matrix4().makeRotationFromEuler(new THREE.Euler(angle, 2 * angle, 0));
    ring.setMatrixAt(index, turn.setPosition(1.4 * Math.cos(angle), 0.4 * Math.sin(2 * angle), 1.4 * Math.sin(angle)));
    ring.setColorAt(index, new THREE.Color().setHSL(index / count, 0.8, 0.55));
  }
  return ring;
}

function instancing(renderer: THREE.WebGLRenderer): () => void {
  const scene = createStage(renderer, createRing(new THREE.MeshPhongMaterial({ bumpMap: stripes(), shininess: 60 })));
  scene.fog = new THREE.FogExp2(0x445566, 0.12);
  return drawing(renderer, scene);
}

function otherMaterials(renderer: THREE.WebGLRenderer): () => void {
  const ball = new THREE.SphereGeometry(0.55, 16, 12);
  const cut = new THREE.Plane(new THREE.Vector3(0, -1, 0), 0.2);
  const dashes = new THREE.LineDashedMaterial({ dashSize: 0.2, gapSize: 0.1 });
  const objects = [
    new THREE.Mesh(
      ball,
      new THREE.MeshToonMaterial({ color: 0xff9933, clippingPlanes: [cut], side: THREE.DoubleSide }),
    ),
    new THREE.Mesh(ball, new THREE.MeshMatcapMaterial({ matcap: stripes(), flatShading: true })),
    new THREE.Mesh(ball, new THREE.MeshNormalMaterial({ normalMap: bumps() })),
    new THREE.Points(ball, new THREE.PointsMaterial({ size: 0.15, map: stripes() })),
    new THREE.Line(new THREE.OctahedronGeometry(0.55, 1), dashes).computeLineDistances(),
    new THREE.Sprite(new THREE.SpriteMaterial({ map: stripes(), rotation: 0.4 })),
  ].map((object, index) => placed(object, 1.2 * (index % 3) - 1.2, index < 3 ? -0.3 : 0.9, 0));
  renderer.localClippingEnabled = true;
  renderer.shadowMap.type = THREE.VSMShadowMap;
  return drawing(renderer, createStage(renderer, ...objects));
}

function postProcessing(renderer: THREE.WebGLRenderer): () => void {
  const scene = new THREE.Scene().add(createRing(new THREE.MeshBasicMaterial({ map: stripes() })));
  const camera = createCamera();
  const composer = new EffectComposer(renderer);
  const passes = [
    new RenderPass(scene, camera),
    new BokehPass(scene, camera, { focus: 3.5, aperture: 0.01, maxblur: 0.02 }),
    new UnrealBloomPass(new THREE.Vector2(SIZE, SIZE), 0.8, 0.4, 0.3),
    new AfterimagePass(0.8),
    new ShaderPass(VignetteShader),
    new OutputPass(),
    new FXAAPass(),
  ];
  for (const pass of passes) composer.addPass(pass);
  renderer.toneMapping = THREE.NeutralToneMapping;
  return () => composer.render(0);
}

export const SCENES: Readonly<Record<SceneName, SceneBuilder>> = {
  instancing,
  physical,
  glass,
  skinning,
  "other-materials": otherMaterials,
  "post-processing": postProcessing,
};

/** A renderer of `SIZE` by `SIZE` pixels. Pass a context to watch or change what three asks of it. */
export function createRenderer(context: WebGL2RenderingContext): THREE.WebGLRenderer {
  const renderer = new THREE.WebGLRenderer({ canvas: context.canvas, context });
  renderer.setSize(SIZE, SIZE, false);
  return renderer;
}

/** Draws scenes in a page, with and without capturing a call. */
import * as THREE from "three";
import { wrapContext } from "../../../src/api/capture.ts";
import { RAW_SCENES } from "./raw-scenes.ts";

export interface Captured {
  /** In base 64. */
  readonly file: string;
  readonly pixels: number[];
  readonly errors: string[];
}

const SIZE = 128;

function canvasTexture(isColor: boolean): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const image = new ImageData(64, 64);
  for (let at = 0; at < image.data.length; at++) {
    const [x, y, channel] = [(at >> 2) % 64, at >> 8, at % 4];
    const wave = Math.sin((x * (channel + 1) + y * (3 - channel)) * (Math.PI / 32));
    image.data[at] = channel === 3 || (!isColor && channel === 2) ? 255 : 128 + (isColor ? 110 : 30) * wave;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return new THREE.CanvasTexture(canvas, THREE.UVMapping, THREE.RepeatWrapping, THREE.RepeatWrapping);
}

function colorMap(): THREE.Texture {
  return Object.assign(canvasTexture(true), { colorSpace: THREE.SRGBColorSpace });
}

const MESHES: Record<string, () => THREE.Mesh> = {
  standard() {
    const maps = { map: colorMap(), normalMap: canvasTexture(false) };
    const material = new THREE.MeshStandardMaterial({ ...maps, roughness: 0.5, metalness: 0.2 });
    return new THREE.Mesh(new THREE.SphereGeometry(1.5, 32, 16), material);
  },
  "physical-shadows"() {
    const material = new THREE.MeshPhysicalMaterial({ map: colorMap(), roughness: 0.6, clearcoat: 1, sheen: 0.5 });
    const mesh = new THREE.Mesh(new THREE.TorusKnotGeometry(0.9, 0.4, 48, 8), material);
    return Object.assign(mesh, { castShadow: true, receiveShadow: true });
  },
  "phong-instanced"() {
    const material = new THREE.MeshPhongMaterial({ map: colorMap(), transparent: true, opacity: 0.7 });
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(1.5, 1.5, 1.5), material, 3);
    for (let index = 0; index < 3; index++) {
      mesh.setMatrixAt(index, new THREE.Matrix4().makeRotationY(index).setPosition(index - 1, 0.5 * index - 0.5, 0));
      mesh.setColorAt(index, new THREE.Color().setHSL(index / 3, 0.5, 0.7));
    }
    return mesh;
  },
};

function drawWithThree(gl: WebGL2RenderingContext, mesh: THREE.Mesh): void {
  const renderer = new THREE.WebGLRenderer({ canvas: gl.canvas, context: gl });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const sun = Object.assign(new THREE.DirectionalLight(0xfff2dd, 2.5), { castShadow: true });
  sun.position.set(2, 4, 3);
  sun.shadow.mapSize.set(128, 128);
  const lamp = new THREE.PointLight(0x88aaff, 20);
  lamp.position.set(-3, -1, 2);
  const scene = new THREE.Scene().add(mesh, sun, lamp, new THREE.AmbientLight(0xffffff, 0.3));
  scene.background = new THREE.Color(0x203040);
  const camera = new THREE.PerspectiveCamera(45, 1, 0.5, 20);
  camera.position.set(0, 0, 3.6);
  renderer.render(scene, camera);
}

function drawScene(name: string, before: (gl: WebGL2RenderingContext) => void): Omit<Captured, "file"> {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  const gl = canvas.getContext(name === "webgl1" ? "webgl" : "webgl2", { antialias: false }) as WebGL2RenderingContext;
  before(gl);
  if (name in RAW_SCENES) RAW_SCENES[name](gl);
  else drawWithThree(gl, MESHES[name]());
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const error = gl.getError();
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return { pixels: [...pixels], errors: error === gl.NO_ERROR ? [] : [`WebGL error ${error}`] };
}

/** `planted` is a chunk of three's, and text to add to it. */
export async function captureScene(name: string, planted: readonly [string, string] | null): Promise<Captured> {
  const chunks = { ...THREE.ShaderChunk };
  const installed: Record<string, string> = THREE.ShaderChunk;
  if (planted !== null) installed[planted[0]] += planted[1];
  const untouched = drawScene(name, () => {});
  let file: Promise<Uint8Array> = Promise.resolve(new Uint8Array());
  const { pixels, errors } = drawScene(name, (gl) => {
    file = wrapContext(gl).capture(({ toCanvas }) => toCanvas);
  });
  Object.assign(THREE.ShaderChunk, chunks);
  if (String(pixels) !== String(untouched.pixels)) errors.push("capturing changed the page's picture");
  return { file: btoa(Array.from(await file, (byte) => String.fromCharCode(byte)).join("")), pixels, errors };
}

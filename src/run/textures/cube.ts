import type { TextureRequest } from "../../back/js/texture-request.ts";
import type { TextureLevel } from "./texture.ts";

/** For each face, +X -X +Y -Y +Z -Z: the directions in which s grows, in which t grows, and in which it looks. */
const FRAMES = Int8Array.from(
  [
    [0, 0, -1, 0, -1, 0, 1, 0, 0],
    [0, 0, 1, 0, -1, 0, -1, 0, 0],
    [1, 0, 0, 0, 0, 1, 0, 1, 0],
    [1, 0, 0, 0, 0, -1, 0, -1, 0],
    [1, 0, 0, 0, -1, 0, 0, 0, 1],
    [-1, 0, 0, 0, -1, 0, 0, 0, -1],
  ].flat(),
);

const ALONG_S = 0;
const ALONG_T = 3;
const OUTWARD = 6;

function faceOf(x: number, y: number, z: number): number {
  if (Math.abs(z) >= Math.abs(x) && Math.abs(z) >= Math.abs(y)) return z < 0 ? 5 : 4;
  if (Math.abs(y) >= Math.abs(x)) return y < 0 ? 3 : 2;
  return x < 0 ? 1 : 0;
}

function component(face: number, axis: number, x: number, y: number, z: number): number {
  const at = 9 * face + axis;
  return FRAMES[at] * x + FRAMES[at + 1] * y + FRAMES[at + 2] * z;
}

/** Turns the direction of a request, and its gradients if asked, into a position on the face that it returns. */
export function projectOntoFace(request: TextureRequest, withGradients: boolean): number {
  const { s: x, t: y, r: z } = request;
  const face = faceOf(x, y, z);
  const distance = component(face, OUTWARD, x, y, z) || 1;
  // A direction that is not finite gives NaN, and is taken to the centre.
  const u = component(face, ALONG_S, x, y, z) / distance || 0;
  const v = component(face, ALONG_T, x, y, z) / distance || 0;
  request.s = (u + 1) / 2;
  request.t = (v + 1) / 2;
  if (!withGradients) return face;
  const { dsdx, dtdx, drdx, dsdy, dtdy, drdy } = request;
  const outwardX = component(face, OUTWARD, dsdx, dtdx, drdx);
  const outwardY = component(face, OUTWARD, dsdy, dtdy, drdy);
  request.dsdx = (component(face, ALONG_S, dsdx, dtdx, drdx) - u * outwardX) / (2 * distance);
  request.dtdx = (component(face, ALONG_T, dsdx, dtdx, drdx) - v * outwardX) / (2 * distance);
  request.dsdy = (component(face, ALONG_S, dsdy, dtdy, drdy) - u * outwardY) / (2 * distance);
  request.dtdy = (component(face, ALONG_T, dsdy, dtdy, drdy) - v * outwardY) / (2 * distance);
  return face;
}

/** Where a texel starts that lies just past one edge of a face, and so belongs to the next face. */
export function texelAcrossEdge({ width: size }: TextureLevel, x: number, y: number, layer: number): number {
  const at = 9 * (layer % 6);
  // In half texels from the centre of the cube, so that all is in integers.
  const u = 2 * x + 1 - size;
  const v = 2 * y + 1 - size;
  const towardX = FRAMES[at] * u + FRAMES[at + 3] * v + FRAMES[at + 6] * size;
  const towardY = FRAMES[at + 1] * u + FRAMES[at + 4] * v + FRAMES[at + 7] * size;
  const towardZ = FRAMES[at + 2] * u + FRAMES[at + 5] * v + FRAMES[at + 8] * size;
  const face = faceOf(towardX, towardY, towardZ);
  const column = Math.min((component(face, ALONG_S, towardX, towardY, towardZ) + size) >> 1, size - 1);
  const row = Math.min((component(face, ALONG_T, towardX, towardY, towardZ) + size) >> 1, size - 1);
  return 4 * (((layer - (layer % 6) + face) * size + row) * size + column);
}

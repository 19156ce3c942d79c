import { halfBitsToFloat } from "../lang/arithmetic.ts";
import type { StoredAttribute, StoredCall } from "./format.ts";
import { activeList, arrayTypeFor, type Gl, isWebGl2, typeNameOf } from "./gl.ts";
import type { Tracker } from "./tracking.ts";

/** Reads the indices and the attributes of a draw call. */

const DIVISOR = 0x88fe;

export function readIndices(
  gl: Gl,
  tracker: Tracker,
  type: number,
  offset: number,
  count: number,
): StoredCall["indices"] {
  const kind = type === gl.UNSIGNED_BYTE ? Uint8Array : type === gl.UNSIGNED_SHORT ? Uint16Array : Uint32Array;
  const bytes = tracker.contentsOf(gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING));
  const end = offset + count * kind.BYTES_PER_ELEMENT;
  if (end > bytes.length) throw new Error("the draw call reads past the end of its indices");
  const indices = new kind(bytes.slice(offset, end).buffer);
  // Only WebGL 2 restarts a primitive at the highest index.
  return isWebGl2(gl) ? indices : Uint32Array.from(indices);
}

function vertexCountOf({ indices, first, count }: StoredCall): number {
  if (indices === undefined) return first + count;
  const restart = 256 ** indices.BYTES_PER_ELEMENT - 1;
  let highest = -1;
  for (const index of indices) if (index !== restart && index > highest) highest = index;
  return highest + 1;
}

interface Encoding {
  /** Of one component; 0 where all lie in one word. */
  readonly bytes: number;
  read(view: DataView, start: number, component: number): number;
  /** The number that stands for 1 when it is normalized. */
  scale(component: number): number;
}

function packedEncoding(isSigned: boolean): Encoding {
  const bitsOf = (component: number): number => (component === 3 ? 2 : 10);
  return {
    bytes: 0,
    read(view, start, component) {
      const atTop = view.getUint32(start, true) << (32 - 10 * component - bitsOf(component));
      return isSigned ? atTop >> (32 - bitsOf(component)) : atTop >>> (32 - bitsOf(component));
    },
    scale: (component) => 2 ** (bitsOf(component) - Number(isSigned)) - 1,
  };
}

function encodingOf(gl: Gl, type: number): Encoding {
  const plain = (bytes: number, scale: number, read: (view: DataView, at: number) => number): Encoding => ({
    bytes,
    read: (view, start, component) => read(view, start + component * bytes),
    scale: () => scale,
  });
  const encodings = new Map([
    [gl.BYTE, plain(1, 127, (view, at) => view.getInt8(at))],
    [gl.UNSIGNED_BYTE, plain(1, 255, (view, at) => view.getUint8(at))],
    [gl.SHORT, plain(2, 32767, (view, at) => view.getInt16(at, true))],
    [gl.UNSIGNED_SHORT, plain(2, 65535, (view, at) => view.getUint16(at, true))],
    [gl.INT, plain(4, 2 ** 31 - 1, (view, at) => view.getInt32(at, true))],
    [gl.UNSIGNED_INT, plain(4, 2 ** 32 - 1, (view, at) => view.getUint32(at, true))],
    [gl.HALF_FLOAT, plain(2, 1, (view, at) => halfBitsToFloat(view.getUint16(at, true)))],
    [gl.INT_2_10_10_10_REV, packedEncoding(true)],
    [gl.UNSIGNED_INT_2_10_10_10_REV, packedEncoding(false)],
  ]);
  return encodings.get(type) ?? plain(4, 1, (view, at) => view.getFloat32(at, true));
}

/** What one location gives. */
interface Column {
  readonly divisor: number | null;
  value(element: number, component: number): number;
}

function columnAt(gl: Gl, tracker: Tracker, location: number): Column {
  if (!gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_ENABLED)) {
    const current = gl.getVertexAttrib<ArrayLike<number>>(location, gl.CURRENT_VERTEX_ATTRIB);
    return { divisor: null, value: (_element, component) => current[component] };
  }
  const contents = tracker.contentsOf(gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
  const view = new DataView(contents.buffer);
  const size = gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_SIZE);
  const { bytes, read, scale } = encodingOf(gl, gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_TYPE));
  const isNormalized = gl.getVertexAttrib<boolean>(location, gl.VERTEX_ATTRIB_ARRAY_NORMALIZED);
  const length = size * bytes || 4;
  const stride = gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_STRIDE) || length;
  const offset = gl.getVertexAttribOffset(location, gl.VERTEX_ATTRIB_ARRAY_POINTER);
  const hasDivisors = isWebGl2(gl) || gl.getExtension("ANGLE_instanced_arrays");
  return {
    divisor: hasDivisors ? gl.getVertexAttrib(location, DIVISOR) : 0,
    value(element, component) {
      const start = offset + element * stride;
      if (component >= size || start + length > view.byteLength) return component === 3 ? 1 : 0;
      const raw = read(view, start, component);
      return isNormalized && scale(0) > 1 ? Math.max(raw / scale(component), -1) : raw;
    },
  };
}

export function readAttributes(gl: Gl, tracker: Tracker, program: object, call: StoredCall): StoredAttribute[] {
  const vertexCount = vertexCountOf(call);
  return activeList(gl, program, "attributes").map(({ name, type }) => {
    const typeName = typeNameOf(gl, type);
    const [, shape, first = 1, second = first] = /(VEC|MAT)(\d)(?:x(\d))?/.exec(typeName) ?? [];
    const rows = Number(second);
    const location = gl.getAttribLocation(program, name);
    const length = shape === "MAT" ? Number(first) : 1;
    const columns = Array.from({ length }, (_, column) => columnAt(gl, tracker, location + column));
    const [{ divisor }] = columns;
    let count = 1;
    if (divisor !== null) count = divisor === 0 ? vertexCount : Math.ceil(call.instances / divisor);
    const data = new (arrayTypeFor(typeName))(count * length * rows);
    for (let at = 0; at < data.length; at++) {
      const column = Math.floor(at / rows);
      data[at] = columns[column % length].value(Math.floor(column / length), at % rows);
    }
    return { name, data, divisor };
  });
}

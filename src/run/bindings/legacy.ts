import { inverse } from "../../lang/builtins/evaluators.ts";
import { hasFields, innermost } from "../../lang/types.ts";
import type { Scope } from "./bindings.ts";
import { leavesOf, type Place, partsOf, writeAll } from "./places.ts";

/** The built-in uniforms: the depth range, and the state of fixed-function OpenGL. */

type Matrix = readonly number[];

export function identity(size: number): number[] {
  return Array.from({ length: size * size }, (_, index) => Number(index % (size + 1) === 0));
}

const BLACK = [0, 0, 0, 1];

/** Initial values that are not zero, by the built-in struct's name and field. */
const INITIAL_FIELDS: ReadonlyMap<string, Readonly<Record<string, readonly number[]>>> = new Map([
  ["gl_DepthRangeParameters", { far: [1], diff: [1] }],
  ["gl_PointParameters", { size: [1], sizeMax: [1024], fadeThresholdSize: [1], distanceConstantAttenuation: [1] }],
  [
    "gl_MaterialParameters",
    { emission: BLACK, ambient: [0.2, 0.2, 0.2, 1], diffuse: [0.8, 0.8, 0.8, 1], specular: BLACK },
  ],
  [
    "gl_LightSourceParameters",
    {
      ambient: BLACK,
      diffuse: BLACK,
      specular: BLACK,
      position: [0, 0, 1, 0],
      halfVector: [0, 0, 1, 1],
      spotDirection: [0, 0, -1],
      spotCutoff: [180],
      spotCosCutoff: [-1],
      constantAttenuation: [1],
    },
  ],
  ["gl_LightModelParameters", { ambient: [0.2, 0.2, 0.2, 1] }],
  ["gl_LightModelProducts", { sceneColor: [0.04, 0.04, 0.04, 1] }],
  ["gl_LightProducts", { ambient: BLACK, diffuse: BLACK, specular: BLACK }],
  ["gl_FogParameters", { density: [1], end: [1], scale: [1] }],
] as [string, Record<string, readonly number[]>][]);

/** Those that differ from the rest of their kind. */
const INITIAL_VALUES: readonly (readonly [path: string, value: readonly number[]])[] = [
  ["gl_NumSamples", [1]],
  ["gl_NormalScale", [1]],
  ["gl_LightSource[0].diffuse", [1, 1, 1, 1]],
  ["gl_LightSource[0].specular", [1, 1, 1, 1]],
  ["gl_FrontLightProduct[0].diffuse", [0.8, 0.8, 0.8, 1]],
  ["gl_BackLightProduct[0].diffuse", [0.8, 0.8, 0.8, 1]],
  ["gl_EyePlaneS[0]", [1, 0, 0, 0]],
  ["gl_EyePlaneT[0]", [0, 1, 0, 0]],
  ["gl_ObjectPlaneS[0]", [1, 0, 0, 0]],
  ["gl_ObjectPlaneT[0]", [0, 1, 0, 0]],
];

/** Does nothing if no stage names the uniform. */
export function setBuiltIn(uniforms: Scope, path: string, value: readonly number[]): void {
  if (!uniforms.roots.has(path.replace(/[.[].*/, ""))) return;
  for (const place of uniforms.find(path)) writeAll(place, value);
}

/** Makes every square matrix in a place the identity. */
export function setIdentities(place: Place): void {
  for (const leaf of leavesOf(place)) {
    if (leaf.type.kind === "matrix" && leaf.type.rows === leaf.type.columns) leaf.write(identity(leaf.type.rows));
  }
}

function setInitialFields(place: Place): void {
  const type = innermost(place.type);
  const values = INITIAL_FIELDS.get(type.name);
  if (values === undefined || !hasFields(type)) return;
  for (const struct of place.type.kind === "array" ? partsOf(place) : [place]) {
    for (const [index, field] of type.fields.entries()) struct.part(index).write(values[field.name] ?? []);
  }
}

export function setLegacyDefaults(uniforms: Scope): void {
  for (const [name, places] of uniforms.roots) {
    if (!name.startsWith("gl_")) continue;
    for (const place of places) {
      setIdentities(place);
      setInitialFields(place);
    }
  }
  for (const [path, value] of INITIAL_VALUES) setBuiltIn(uniforms, path, value);
}

function transposed(matrix: Matrix): number[] {
  const size = Math.sqrt(matrix.length);
  return matrix.map((_, index) => matrix[(index % size) * size + Math.floor(index / size)]);
}

function product(left: Matrix, right: Matrix): number[] {
  return left.map((_, index) => {
    const row = index % 4;
    return [0, 1, 2, 3].reduce((sum, term) => sum + left[4 * term + row] * right[index - row + term], 0);
  });
}

/** Sets every built-in uniform that follows from these two. */
export function setLegacyMatrices(uniforms: Scope, modelView: Matrix, projection: Matrix): void {
  const matrices = {
    ModelView: modelView,
    Projection: projection,
    ModelViewProjection: product(projection, modelView),
  };
  for (const [name, matrix] of Object.entries(matrices)) {
    const inverted = inverse(matrix);
    setBuiltIn(uniforms, `gl_${name}Matrix`, matrix);
    setBuiltIn(uniforms, `gl_${name}MatrixInverse`, inverted);
    setBuiltIn(uniforms, `gl_${name}MatrixTranspose`, transposed(matrix));
    setBuiltIn(uniforms, `gl_${name}MatrixInverseTranspose`, transposed(inverted));
  }
  const rotation = modelView.filter((_, index) => index < 12 && index % 4 < 3);
  setBuiltIn(uniforms, "gl_NormalMatrix", transposed(inverse(rotation)));
}

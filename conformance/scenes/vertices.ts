/** A gently bent sheet of triangles that faces +z, with attributes that are guessed from their names. */
import type { Random } from "../harness/random.ts";
import { type Chooser, exactly, near, range, real, type Shape, transform, unit } from "./values.ts";

const cells = 2;
const cellCorners = [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1];
export const vertexCount: number = cells * cells * 6;

/** The value at a point of the unit square. */
type Field = (u: number, v: number, shape: Shape, random: Random) => number[];

function everywhere(chooser: Chooser): Field {
  return (_u, _v, shape, random) => chooser(shape, random);
}

/** The odd numbers keep edges off the centres of pixels, where a last bit would decide what is covered. */
const sheet: Field = (u, v) => [1.83 * u - 0.91 + 0.03 * v, 1.79 * v - 0.89 + 0.02 * u, 0.3 * u * (1 - v), 1];
const square: Field = (u, v) => [0.013 + 0.97 * u, 0.017 + 0.96 * v, 0, 1];

const rules: readonly (readonly [RegExp, Field])[] = [
  [/Low$|Offsets?$|^instanceTranslation$/, everywhere(near([0], 0.02))],
  [/^(position|positions|_p|inPosition|vertexPositions|aVertex)$/, sheet],
  [/^(aPosition|uv\d?|aUV|inTexCoord|texCoords)$/, square],
  [/^(instanceStart|instance(Source|Start|Left)Positions)$/, everywhere(near([-0.5, -0.3, 0], 0.3))],
  [/^(instanceEnd|instance(Target|End|Right)Positions)$/, everywhere(near([0.5, 0.3, 0], 0.3))],
  [/^instancePositions$|^morphTarget/, everywhere(near([0], 0.15))],
  [/^normals?$/, everywhere(unit(near([0, 0, 1], 0.4)))],
  [/^tangent$/, everywhere(near([1, 0, 0, 1], 0.1))],
  [/^instanceMatrix$/, everywhere(transform([], 0.02))],
  [/^instanceModelMatrixCol0$/, everywhere(exactly(1, 0, 0))],
  [/^instanceModelMatrixCol1$/, everywhere(exactly(0, 1, 0))],
  [/^instanceModelMatrixCol2$/, everywhere(exactly(0, 0, 1))],
  [/^skinIndex$/, (_u, _v, _shape, random) => [0, 1, 2, 3].map(() => random.below(8))],
  [/^skinWeight$/, everywhere(near([0.25], 0.01))],
  [/^(inTexId|aTextureIdAndRound|inTintEffect|instanceColorModes)$/, (u, v) => [Math.round(2 * u), Math.round(2 * v)]],
  [/^instanceTypes$/, everywhere(exactly(0))],
  [/^instanceVertexValid$/, everywhere(exactly(1))],
  [/^instanceIconFrames$/, everywhere(exactly(0, 0, 16, 16))],
  [/^instanceClipRect$/, everywhere(exactly(0, 0, -1, -1))],
  [/^lineDistance$/, (u, v, _shape, random) => [4 * u + v + real(random, 0, 0.1)]],
];

const anyOther = everywhere(range(0.3, 1));

export function attributeData(name: string, shape: Shape, random: Random): number[] {
  const [, field = anyOther] = rules.find(([pattern]) => pattern.test(name)) ?? [];
  return Array.from({ length: vertexCount }, (_, vertex) => {
    const [cell, corner] = [Math.floor(vertex / 6), vertex % 6];
    const u = ((cell % cells) + cellCorners[2 * corner]) / cells;
    const v = (Math.floor(cell / cells) + cellCorners[2 * corner + 1]) / cells;
    return field(u, v, shape, random).slice(0, shape.rows * shape.columns);
  }).flat();
}

import type { Overload } from "../../lang/overloads.ts";

/** Words for the everyday built-ins. A row is a name, the names of its parameters, and what it gives. */
const ROWS = `
radians(degrees) Degrees to radians.
degrees(radians) Radians to degrees.
sin(angle) The sine of an angle in radians.
cos(angle) The cosine of an angle in radians.
tan(angle) The tangent of an angle in radians.
asin(x) The angle whose sine is x. Undefined outside -1 to 1.
acos(x) The angle whose cosine is x. Undefined outside -1 to 1.
atan(y, x) The angle of the point (x, y), from -π to π. With one argument, the angle whose tangent that is.
pow(x, y) x to the power y. Undefined for a negative x, and for x = 0 with y ≤ 0.
exp(x) e to the power x.
log(x) The natural logarithm. Undefined for x ≤ 0.
exp2(x) 2 to the power x.
log2(x) The logarithm to base 2. Undefined for x ≤ 0.
sqrt(x) The square root. Undefined for x < 0.
inversesqrt(x) 1 / sqrt(x). Undefined for x ≤ 0.
abs(x) x without its sign.
sign(x) -1, 0 or 1, as x is negative, zero or positive.
floor(x) Rounds down.
ceil(x) Rounds up.
trunc(x) Rounds toward zero.
round(x) Rounds to the nearest whole number; a half may go either way.
roundEven(x) Rounds to the nearest whole number, and a half to the even one.
fract(x) x - floor(x).
mod(x, y) x - y * floor(x / y), which has the sign of y.
modf(x, whole) The fraction of x, and its whole part; both have the sign of x.
min(x, y) The lesser of the two.
max(x, y) The greater of the two.
clamp(x, low, high) x, kept between low and high. Undefined for low > high.
mix(x, y, t) x * (1 - t) + y * t. With a boolean t, y where it is true and else x.
step(edge, x) 0 where x < edge, and else 1.
smoothstep(edge0, edge1, x) An S-curve from 0 at edge0 to 1 at edge1. Undefined for edge0 ≥ edge1.
fma(a, b, c) a * b + c.
length(v) The length of a vector.
distance(p, q) length(p - q).
dot(a, b) The sum of the products of the components.
cross(a, b) The vector at right angles to both.
normalize(v) The vector of length 1 in the direction of v.
faceforward(normal, incident, reference) normal if dot(reference, incident) < 0, and else -normal.
reflect(incident, normal) The direction of a mirrored ray. normal must have length 1.
refract(incident, normal, eta) The direction of a bent ray, or zero if it is wholly reflected. Both vectors must have length 1.
matrixCompMult(a, b) The product of each pair of components; a * b is the product of the matrices.
outerProduct(column, row) The matrix column * row.
transpose(m) The matrix with rows and columns exchanged.
determinant(m) The determinant.
inverse(m) The inverse. Undefined for a singular matrix.
any(v) Whether some component is true.
all(v) Whether every component is true.
not(v) Each component negated.
dFdx(p) How p changes from this pixel to the next in x. Undefined under a branch that differs between pixels.
dFdy(p) How p changes from this pixel to the next in y. Undefined under a branch that differs between pixels.
fwidth(p) abs(dFdx(p)) + abs(dFdy(p)).
texture() Samples a texture, with filtering.
texture2D() Samples a 2D texture, with filtering.
textureCube() Samples a cube map in a direction.
textureLod() Samples a texture at a given level of detail.
textureGrad() Samples a texture at the level that the given derivatives ask for.
textureProj() Samples a texture, after dividing the coordinate by its last component.
textureSize() The size of one level of a texture, in texels.
texelFetch() One texel, by whole coordinates and without filtering.
gl_Position() The position of the vertex in clip space.
gl_PointSize() The size of a point, in pixels.
gl_VertexID() The index of this vertex.
gl_InstanceID() The index of this instance.
gl_FragCoord() The centre of this pixel in window coordinates; z is the depth, and w is 1 over clip-space w.
gl_FrontFacing() Whether the primitive faces the viewer.
gl_PointCoord() The place of this pixel in its point, from 0 to 1.
gl_FragColor() The colour of this pixel.
gl_FragDepth() The depth of this pixel. A shader that writes it anywhere must write it on every path.
`;

const NOTES = new Map(
  [...ROWS.matchAll(/^(\w+)\((.*?)\) (.*)$/gm)].map(([, name, parameters, summary]) => [
    name,
    { parameters: parameters.split(", "), summary },
  ]),
);

/** Empty for a built-in with no note. */
export function builtInSummary(name: string): string {
  return NOTES.get(name)?.summary ?? "";
}

/** Empty if it has none. */
export function builtInParameterName({ name, texture, parameters }: Overload, position: number): string {
  if (name === "atan" && parameters.length === 1) return "slope";
  return texture?.roles[position] ?? NOTES.get(name)?.parameters[position] ?? "";
}

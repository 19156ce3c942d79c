/** Values that a uniform might have in use, guessed from its name and type, so that a program draws a picture. */
import type { Random } from "../harness/random.ts";
import { type Chooser, exactly, near, oneOf, range, type Shape, transform, unit } from "./values.ts";

/** For a camera at the origin that looks down -z, with planes at 0.5 and 10. */
const perspective = exactly(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.1, -1, 0, 0, -1.05, 0);
const inversePerspective = exactly(0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0, -0.952, 0, 0, -1, 1.048);
const toTextureSpace = near([0.45, 0, 0, 0, 0, 0.45, 0, 0, 0.05, 0, 0.3, 0, 0.5, 0.5, 0.5, 1], 0.02);
const flatView = near([0.9, 0, 0, 0, 0, 0.9, 0, 0, 0, 0, 0.1, 0, 0, 0, 0.5, 1], 0.02);

/** A rule's pattern is tried on `type name`. The first that matches decides. */
const rules: readonly (readonly [RegExp, Chooser])[] = [
  [/^mat4 (projectionMatrix|cameraProjectionMatrix)/, perspective],
  [/^mat4 .*InverseProjection/, inversePerspective],
  [/^mat4 (modelViewMatrix|viewMatrix)/, transform([0, 0, -2])],
  [/^mat4 .*(viewProjectionMatrix|uProjectionMatrix)/, flatView],
  [/^mat4 (directionalShadow|spotShadow|spotLight|texture)Matrix/, toTextureSpace],
  [/^mat/, transform()],

  // deck.gl
  [/\.(coordinateSystem|projectionMode)$/, exactly(0)],
  [/projectUniforms\.(center|coordinateOrigin|commonOrigin)$/, near([0], 0.03)],
  [/projectUniforms\.(commonUnitsPerMeter|commonUnitsPerWorldUnit|focalDistance|devicePixelRatio)$/, near([1], 0.05)],
  [/projectUniforms\.scale$/, range(16, 20)],
  [/pickingUniforms\.(isActive|isAttribute|disabledPickingIndexCount)$/, exactly(0)],
  [/\.(isHighlightActive|stroked|filled|useByteColors)$/, exactly(1)],
  [/\.highlightColor$/, range(0.1, 0.3)],
  [/\.(unlit|greatCircle)$|brushingUniforms\.enabled/, exactly(0)],
  [/MinPixels$/, range(8, 10)],
  [/MaxPixels$|radiusPixels$/, range(14, 18)],
  [/\.numSegments$/, exactly(20)],
  [/\.binIdRange$/, exactly(-8, 8, -8, 8)],
  [/\.targetSize$/, exactly(16)],
  [/\.commonBounds$/, exactly(-1, -1, 1, 1)],
  [/dataFilterUniforms\.min$/, exactly(-0.1)],
  [/dataFilterUniforms\.max$/, exactly(1.2)],
  [/dataFilterUniforms\.softMax$/, exactly(0.9)],
  [/\.categoryBitMask$/, exactly(0x7fff)],
  [/\.cutoffPixels$|\.coordinateConversion$|\.align$/, exactly(0)],
  [/\.iconsTextureDim$/, exactly(16)],

  // Pixi and Phaser
  [/uInputSize$|^vec4 resolution$/, exactly(40, 40, 1 / 40, 1 / 40)],
  [/uOutputFrame$/, exactly(0, 0, 40, 40)],
  [/uOutputTexture$/, exactly(40, 40, 1, 0)],
  [/Clamp$/, exactly(0.01, 0.01, 0.99, 0.99)],
  [/uColorMatrix/, range(0, 0.3)],
  [/uCounts$/, exactly(4, 0)],
  [/uKernelSize$|^int (samples|steps|bars|size)$|^ivec2 (size|squaresMin|tileCount)$/, range(4, 7)],
  [/uLights.*position$|uLight$/, range(5, 30)],
  [/uLights.*radius$/, range(30, 50)],
  [/uSize$|uVelocity$|uScale$|uDistance$/, range(4, 8)],
  [/uCamera$/, exactly(0, 0, 0, 1)],

  // three.js and gl-transitions
  [/ (byp|disable|isOrthographic)$/, exactly(0)],
  [/ receiveShadow$|\.shadow$|lightingUniforms\.enabled/, exactly(1)],
  [/Count$/, range(1, 2)],
  [/ (cameraPosition|eye|referencePosition)$|\.cameraPosition$/, near([0, 0, 2], 0.2)],
  [/ sunPosition$/, near([0.3, 0.25, -1], 0.1)],
  [/ screenPosition$/, near([0, 0, 0.5], 0.1)],
  [/^vec3 .*[dD]irection$/, unit(near([0, 0, 1], 0.5))],
  [/ights.*\.position$/, near([0, 0, -0.5], 0.4)],
  [/\.halfWidth$/, near([0.5, 0, 0], 0.05)],
  [/\.halfHeight$/, near([0, 0.5, 0], 0.05)],
  [/\.(distance|decay)$/, range(2, 3)],
  [/\.penumbraCos$/, range(0.92, 0.98)],
  [/clippingPlanes/, near([0.4, 0.3, -0.1, 0.4], 0.1)],
  [/(boneTextureSize|morphTargetsTextureSize|lutSize)$/, exactly(16)],
  [/ invSize$/, exactly(1 / 40)],
  [/[rR]esolution$/, exactly(40)],
  [/(MapSize|SamplerSize|viewportSize|texSize|Dimensions|[tT]extureWidth|textureHeight| width| height)$/, exactly(40)],
  [/^vec3 u_size$/, exactly(4)],
  [/^float size$/, range(12, 16)],
  [/ u_clim$/, exactly(0, 1)],
  [/ (linewidth|radius|horizontalBars|verticalSlits|horizontalHexagons|waves|frameRate|n_noise_pixels)$/, range(4, 8)],
  [/Near$| (znear|nearClip|nearDistance)$/, range(0.3, 0.6)],
  [/Far$| (zfar|farClip|farDistance)$/, range(4, 6)],
  [/[iI]or$|IOR$/, range(1.2, 1.7)],
  [/ThicknessMaximum$/, range(300, 400)],
  [/ThicknessMinimum$/, range(90, 110)],
  [/shininess$|parallaxM..Layers$/, range(8, 20)],
  [/ (alphaTest|emissive|ambientLightColor|displacement\w+|parallaxScale|minDistance)$|Cutoff$/, range(0.02, 0.15)],
  [/[bB]ias$| (minResolution|mieCoefficient)$|lightProbe/, range(0.002, 0.02)],
  [/ (opacity|uAlpha|toneMappingExposure|ratio|_fromR|_toR|aspect|morphTargetBaseInfluence)$/, range(0.85, 1)],
  [/ progress$/, range(0.3, 0.7)],

  [/^b/, oneOf(0, 1)],
  [/^[iu]/, range(0, 2)],
];

const anyOther = range(0.2, 0.9);

export function plausibleUniform(name: string, shape: Shape, random: Random): number[] {
  const { scalar, rows, columns } = shape;
  const vector = `${scalar === "float" ? "" : scalar.charAt(0)}vec${rows}`;
  const type = columns > 1 ? `mat${columns}` : rows > 1 ? vector : scalar;
  const [, chooser = anyOther] = rules.find(([pattern]) => pattern.test(`${type} ${name}`)) ?? [];
  return chooser(shape, random);
}

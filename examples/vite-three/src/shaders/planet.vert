#pragma glslify: noise = require(glsl-noise/simplex/3d)

varying vec3 place;
varying vec3 facing;

void main() {
  place = position;
  facing = normalMatrix * normal;
  vec3 raised = position * (1.0 + 0.02 * noise(position * 3.0));
  gl_Position = projectionMatrix * modelViewMatrix * vec4(raised, 1.0);
}

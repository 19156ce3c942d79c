#include <common>
#include "lygia/generative/snoise.glsl"
#include "./palette.glsl"

varying vec3 place;
varying vec3 facing;

void main() {
  float height = snoise(place * 2.0) + 0.3 * snoise(place * 6.0);
  float light = 0.2 + 0.8 * saturate(dot(normalize(facing), normalize(vec3(0.5, 0.5, 1.0))));
  gl_FragColor = vec4(palette(height) * light, 1.0);
  #include <colorspace_fragment>
}

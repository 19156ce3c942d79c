#version 300 es
precision highp float;

uniform vec2 resolution;
uniform vec2 seed;  // -1..1 = -0.79, 0.15
uniform float zoom; // 0.5..8 = 1.1
uniform int rounds; // 1..400 = 160
uniform bool bands;

out vec4 color;

vec3 palette(float t) {
  return 0.5 + 0.5 * cos(6.2832 * (t + vec3(0.5, 0.6, 0.7)));
}

void main() {
  vec2 z = (2.0 * gl_FragCoord.xy - resolution) / (resolution.y * zoom);
  int count = 0;
  while (count < rounds && dot(z, z) < 256.0) {
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed;
    count++;
  }

  color = vec4(0.02, 0.02, 0.05, 1.0);
  if (count < rounds) {
    float escape = float(count);
    if (!bands) escape += 4.0 - log2(log2(dot(z, z)));
    float depth = sqrt(max(escape, 0.0) / 110.0);
    color.rgb = palette(depth - 0.1) * min(2.2 * depth, 1.0);
  }
}

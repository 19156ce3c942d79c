// Drag on the picture to move the ripples. `bottom` can be a picture of your own.
precision highp float;

uniform sampler2D bottom;
uniform float time;
uniform vec2 mouse;
uniform vec2 resolution;
uniform float depth;     // 0..0.1 = 0.025
uniform float frequency; // 4..60 = 24
varying vec2 place;

void main() {
  vec2 centre = mouse == vec2(0.0) ? vec2(0.0) : (2.0 * mouse - resolution) / resolution.y;
  vec2 away = place - centre;
  float radius = length(away) + 0.0001;
  float wave = cos(frequency * radius - 4.0 * time) * exp(-1.2 * radius);
  vec2 slope = wave * away / radius;
  vec3 color = texture2D(bottom, 0.5 + 0.27 * place + depth * slope).rgb;
  float glint = max(dot(slope, vec2(-0.6, 0.8)), 0.0);
  gl_FragColor = vec4(color * (0.9 + 0.3 * slope.y) + 0.8 * glint * glint * glint, 1.0);
}

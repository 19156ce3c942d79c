// Table mountains at dawn. Click a pixel to step through it.
uniform float sunHeight; // -0.1..0.45 = 0.2
uniform float mist;      // 0..1 = 0.75
uniform vec3 dawn;       // #ff9a5c
uniform vec3 night;      // #1d2b5c

float hash(float n) {
  float golden = fract(n * 0.618);
  return fract(golden * (golden + 7.3) * 43.7);
}

float noise(float x) {
  float cell = floor(x);
  return mix(hash(cell), hash(cell + 1.0), smoothstep(0.0, 1.0, x - cell));
}

// Sheer cliffs with flat tops, on gentle slopes.
float ridge(float x) {
  float land = noise(x);
  float rock = noise(x * 9.0) * 0.6 + noise(x * 31.0) * 0.3;
  float cliff = smoothstep(0.56, 0.66, land + 0.07 * rock);
  return 0.1 * smoothstep(0.1, 0.7, land) + 0.12 * cliff + 0.014 * rock;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
  float sun = length(p - vec2(0.28, sunHeight));
  vec3 haze = dawn + vec3(0.1, 0.25, 0.25) * exp(-3.0 * sun);
  vec3 color = mix(haze, night, smoothstep(-0.15, 0.75, p.y + 0.2 * sun));
  color += vec3(1.0, 0.75, 0.45) * 0.45 * exp(-7.0 * sun);
  color = mix(vec3(1.0, 0.97, 0.86), color, smoothstep(0.062, 0.066, sun));

  for (int layer = 0; layer < 5; layer++) {
    float near = float(layer) / 4.0;
    float foot = -0.04 - 0.46 * near;
    float scale = 0.7 + 0.6 * near;
    if (p.y > foot + 0.24 * scale) break;
    float x = p.x * (4.2 - 2.4 * near) + 0.08 * iTime * (1.0 + near);
    float height = foot + scale * ridge(x + 12.0 * float(layer));
    float inside = clamp((height - p.y) * iResolution.y, 0.0, 1.0);
    if (inside > 0.0) {
      float fog = mist * exp(-9.0 * max(p.y - foot, 0.0)) * (1.0 - 0.8 * near);
      vec3 stone = mix(0.55 * haze + 0.5 * night, 0.3 * night, sqrt(near));
      color = mix(color, mix(stone, haze, fog), inside);
    }
  }
  fragColor = vec4(color, 1.0);
}

// Step to the loop in `march`, and show its rounds: the edges cost the most.
uniform float melt; // 0.01..1 = 0.55
uniform vec3 paint; // #ff5a3c
uniform vec3 sky;   // #bfe3f2

struct Ray {
  vec3 origin;
  vec3 direction;
};

float blend(float a, float b) {
  float overlap = max(melt - abs(a - b), 0.0);
  return min(a, b) - overlap * overlap / (4.0 * melt);
}

float shape(vec3 p, vec2 swing) {
  float big = length(p - vec3(0.0, 0.1 * swing.y, 0.0)) - 0.62;
  float left = length(p - vec3(-0.95 * swing.x, 0.4, 0.5 * swing.y)) - 0.36;
  float right = length(p - vec3(1.05 * swing.x, -0.2, -0.6 * swing.y)) - 0.42;
  return blend(big, blend(left, right));
}

float march(Ray ray, vec2 swing) {
  float travelled = 1.5;
  for (int i = 0; i < 48; i++) {
    float gap = shape(ray.origin + travelled * ray.direction, swing);
    if (gap < 0.003 || travelled > 5.0) break;
    travelled += gap;
  }
  return travelled;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  vec2 swing = vec2(cos(0.7 * iTime), sin(0.9 * iTime));
  Ray ray = Ray(vec3(0.0, 0.0, 3.4), normalize(vec3(uv, -2.7)));
  float shadow = exp(-dot(uv - vec2(0.0, -0.8), (uv - vec2(0.0, -0.8)) * vec2(1.6, 60.0)));
  vec3 color = sky * sky * (1.0 - 0.14 * dot(uv, uv)) * (1.0 - 0.55 * shadow);

  float travelled = march(ray, swing);
  if (travelled < 5.0) {
    vec3 p = ray.origin + travelled * ray.direction;
    vec2 e = vec2(0.002, 0.0);
    vec3 slope = vec3(shape(p + e.xyy, swing), shape(p + e.yxy, swing), shape(p + e.yyx, swing));
    vec3 normal = normalize(slope - shape(p, swing));
    vec3 light = normalize(vec3(-0.5, 0.8, 0.6));
    float shine = max(dot(reflect(ray.direction, normal), light), 0.0);
    float rim = clamp(1.0 + dot(normal, ray.direction), 0.0, 1.0);
    color = paint * paint * (0.16 + 0.9 * max(dot(normal, light), 0.0));
    color += 0.8 * pow(shine, 40.0) + 0.5 * sky * rim * rim * rim;
  }
  fragColor = vec4(sqrt(max(color, 0.0)), 1.0);
}

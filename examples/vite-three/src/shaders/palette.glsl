const vec3 SEA = vec3(0.0, 0.1, 0.6);
const vec3 LAND = vec3(0.1, 0.5, 0.1);

vec3 palette(float height) {
  return mix(SEA, LAND, smoothstep(0.1, 0.15, height));
}

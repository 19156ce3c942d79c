// Magenta pixels are NaN. Click one: the debugger names the operation that made it.
precision highp float;

uniform vec2 resolution;
uniform float daytime; // -3..3 = 0.9
uniform vec3 air;      // #5aa9ff

vec3 surface(vec3 normal) {
  float latitude = normal.y + 0.3 * normal.x + 0.04 * sin(9.0 * normal.x + 5.0 * normal.z);
  float stripe = 0.5 + 0.3 * sin(17.0 * latitude) + 0.2 * sin(41.0 * latitude);
  return mix(vec3(0.72, 0.36, 0.2), vec3(1.0, 0.88, 0.68), stripe);
}

void main() {
  vec2 p = (2.0 * gl_FragCoord.xy - resolution) / (0.75 * resolution.y);
  float radius = length(p);
  vec3 color = vec3(0.02, 0.03, 0.07) + 0.5 * air * exp(-7.0 * abs(radius - 1.0));

  if (radius < 1.0) {
    vec3 normal = vec3(p, sqrt(1.0 - radius * radius));
    vec3 sun = normalize(vec3(sin(daytime), 0.35, cos(daytime)));
    float facing = dot(normal, sun);
    float light = pow(facing, 0.8);
    color = surface(normal) * (0.03 + light) + 0.5 * air * pow(1.0 - normal.z, 3.0);
  }
  gl_FragColor = vec4(color, 1.0);
}

#pragma once

#ifndef LIGHT_COUNT
#define LIGHT_COUNT 2
#endif

struct Light {
  vec3 position;
  float range;
  vec3 color;
};

layout(std140) uniform Lights {
  vec3 ambient;
  Light lights[LIGHT_COUNT];
};

// Lambert's law, fading to nothing at the light's range.
vec3 diffuse(Light light, vec3 position, vec3 normal) {
  vec3 toLight = light.position - position;
  float fade = clamp(1.0 - length(toLight) / light.range, 0.0, 1.0);
  return light.color * fade * fade * max(dot(normal, normalize(toLight)), 0.0);
}

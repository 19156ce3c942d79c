#version 300 es
precision highp float;

#include "lighting.glsl"

uniform sampler2D albedo;

in vec3 worldPosition;
in vec3 worldNormal;
in vec2 surfaceUv;

out vec4 color;

void main() {
  vec3 normal = normalize(gl_FrontFacing ? worldNormal : -worldNormal);
  vec3 light = ambient;
  for (int i = 0; i < LIGHT_COUNT; i++) {
    light += diffuse(lights[i], worldPosition, normal);
  }
  vec4 surface = texture(albedo, surfaceUv);
  color = vec4(surface.rgb * light, surface.a);
}

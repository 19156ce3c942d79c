/** One WebGL program and its inputs. Both canvases get exactly these. */

export const vertex = `#version 300 es
in vec2 position;
uniform mat2 turn;
out vec2 uv;

void main() {
  uv = position;
  gl_Position = vec4(turn * position, -0.5, 1.0);
}
`;

export const fragment = `#version 300 es
precision highp float;

struct Lamp {
  vec2 position;
  vec3 color;
};

uniform Lamp lamps[2];
uniform sampler2D tiles;
in vec2 uv;
out vec4 color;

void main() {
  vec3 light = vec3(0.0, 0.0, gl_FragCoord.y / 768.0);
  for (int i = 0; i < 2; i++) {
    light += lamps[i].color / (1.0 + 8.0 * distance(uv, lamps[i].position));
  }
  color = texture(tiles, mod(uv * 3.0, 1.0));
  color.rgb *= gl_FrontFacing ? 2.0 * light : vec3(0.0);
}
`;

export const triangle = new Float32Array([-0.8, -0.5, 0.8, -0.5, 0, 0.9]);

/** Two by two texels. */
export const tiles = new Uint8Array([255, 255, 255, 255, 160, 160, 160, 255, 110, 110, 110, 255, 220, 220, 220, 255]);

export function uniformsAt(seconds) {
  const [cos, sin] = [Math.cos(seconds / 4), Math.sin(seconds / 4)];
  return {
    turn: [cos, sin, -sin, cos],
    "lamps[0].position": [0.4 * Math.cos(seconds), 0.4 * Math.sin(seconds)],
    "lamps[0].color": [1, 0.5, 0.1],
    "lamps[1].position": [0, 0.6],
    "lamps[1].color": [0.1, 0.9, 0.5],
  };
}

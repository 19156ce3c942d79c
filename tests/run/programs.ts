import { compile, link } from "../../src/api/index.ts";

/** Links `{ vertex, fragment, … }`; a source with no `#version` gets 450. */
export function programOf(sources, linkOptions = {}, compileOptions = {}) {
  const shaders = Object.entries(sources).map(([stage, source]) => {
    const text = source.includes("#version") ? source : `#version 450\n${source}`;
    return compile(text, { stage, name: stage, ...compileOptions });
  });
  const program = link(shaders, linkOptions);
  if (!program.ok) throw new Error(program.diagnostics.map(({ line, message }) => `${line}: ${message}`).join("\n"));
  return program;
}

export function pixelAt({ pixels, width }, x, y) {
  return [...pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}

/** The red channel as digits, with the top row first and `.` for 0. */
export function sketch({ pixels, width, height }) {
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, x) => Math.round(pixels[4 * ((height - 1 - row) * width + x)]) || ".").join(""),
  );
}

import type { Flavour, Subject } from "./flavour.ts";
import { blankCode, ES_300_TYPES, highPrecisionFor, renames } from "./text.ts";

/** What PixiJS's `GlProgram` adds. It reads both stages as GLSL ES 1.00 unless the fragment shader says otherwise. */

const MACROS: Readonly<Record<string, string | number>> = { SHADER_NAME: "pixi" };

function floatPrecision({ stage }: Subject): string {
  return `precision ${stage === "vertex" ? "highp" : "mediump"} float;`;
}

function version100(subject: Subject): Flavour {
  const isVertex = subject.stage === "vertex";
  const words = isVertex
    ? renames({ in: "attribute", out: "varying" })
    : renames({ in: "varying", finalColor: "gl_FragColor", texture: "texture2D" });
  return {
    family: "pixi-100",
    version: undefined,
    macros: MACROS,
    prelude: () => [...words, floatPrecision(subject)],
    // Pixi looks for exactly this text.
    edit: (text) => (isVertex ? text : blankCode(text, /out vec4 finalColor;/g)),
    hintFor: ({ sourceLine }) =>
      /^\s*out\s/.test(sourceLine) && !isVertex
        ? "without `#version 300 es`, Pixi takes only the output `out vec4 finalColor;`, spelled just so"
        : undefined,
  };
}

function version300(subject: Subject): Flavour {
  const samplers = ES_300_TYPES.filter((type) => type.includes("sampler"));
  return {
    family: "pixi-300",
    version: "300 es",
    macros: MACROS,
    prelude: () => [floatPrecision(subject), ...highPrecisionFor(samplers)],
  };
}

export function pixi(subject: Subject): Flavour[] {
  if (subject.version === "300 es") return [version300(subject)];
  return subject.stage === "vertex" ? [version100(subject), version300(subject)] : [version100(subject)];
}

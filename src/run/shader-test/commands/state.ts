import { identity, setBuiltIn, setLegacyMatrices } from "../../bindings/legacy.ts";
import { MAX_SIDE } from "../../bindings/texture-values.ts";
import type { DrawState } from "../../pipeline/state.ts";
import type { CommandTable, Machine } from "../machine.ts";
import { Verdict } from "../parse.ts";
import { spellings, type Words } from "../words.ts";

/** Commands that set fixed-function state. */

const POLYGON_MODES: ReadonlyMap<string, DrawState["polygonMode"]> = new Map([
  ["GL_FILL", "fill"],
  ["GL_LINE", "line"],
  ["GL_POINT", "point"],
  ["GL_FILL_RECTANGLE_NV", "rectangle"],
]);

const LIGHT_FIELDS = spellings(["ambient", "diffuse", "specular", "position"], (field) => `GL_${field.toUpperCase()}`);

function plainly<T extends string>(...names: T[]): ReadonlyMap<string, T> {
  return spellings(names, (name) => name);
}

function setCapability(state: DrawState, name: string, on: boolean): void {
  const plane = /^GL_CLIP_(?:PLANE|DISTANCE)([0-7])$/.exec(name);
  if (plane !== null) {
    const bit = 1 << Number(plane[1]);
    state.clipMask = on ? state.clipMask | bit : state.clipMask & ~bit;
  } else if (name === "GL_DEPTH_TEST") state.depthTest = on ? "less" : null;
  else if (name === "GL_CULL_FACE") state.cull = on ? "back" : "none";
  else if (name === "GL_VERTEX_PROGRAM_TWO_SIDE") state.twoSidedColor = on;
  else if (/^GL_(VERTEX_)?PROGRAM_POINT_SIZE$/.test(name)) state.programPointSize = on;
  else throw new Verdict("skip", `needs ${name}, which we do not have`);
}

function setProjection(machine: Machine, columns: readonly (readonly number[])[]): void {
  setLegacyMatrices(machine.bindings.uniforms, identity(4), columns.flat());
}

function ortho(machine: Machine, words: Words): void {
  const { width, height } = machine.drawTarget.area;
  const [left, right, bottom, top] = words.left >= 4 ? words.numbers(4) : [0, width, 0, height];
  setProjection(machine, [
    [2 / (right - left), 0, 0, 0],
    [0, 2 / (top - bottom), 0, 0],
    [0, 0, -1, 0],
    [(left + right) / (left - right), (bottom + top) / (bottom - top), 0, 1],
  ]);
}

function frustum(machine: Machine, words: Words): void {
  const [left, right, bottom, top, near, far] = words.numbers(6);
  setProjection(machine, [
    [(2 * near) / (right - left), 0, 0, 0],
    [0, (2 * near) / (top - bottom), 0, 0],
    [(right + left) / (right - left), (top + bottom) / (top - bottom), (near + far) / (near - far), -1],
    [0, 0, (2 * near * far) / (near - far), 0],
  ]);
}

/** With one thread and exact derivatives, these have nothing to do. */
function nothing(): void {}

export const STATE_COMMANDS: CommandTable = {
  ortho,
  frustum,
  enable: ({ state }, words) => setCapability(state, words.word("a capability"), true),
  disable: ({ state }, words) => setCapability(state, words.word("a capability"), false),
  "clip plane"({ state, bindings }, words): void {
    const index = words.count(7);
    state.clipPlanes[index] = words.numbers(4);
    setBuiltIn(bindings.uniforms, `gl_ClipPlane[${index}]`, state.clipPlanes[index]);
  },
  light({ bindings }, words): void {
    const path = `gl_LightSource[${words.count(7)}].${words.choice(LIGHT_FIELDS)}`;
    words.take("float");
    setBuiltIn(bindings.uniforms, path, words.numbers(4));
  },
  "shade model"({ state }, words): void {
    state.flatColor = words.choice(plainly("flat", "smooth")) === "flat";
  },
  "provoking vertex"({ state }, words): void {
    state.provokingVertex = words.choice(plainly("first", "last"));
  },
  frontface({ state }, words): void {
    state.frontFace = words.choice(plainly("cw", "ccw"));
  },
  "polygon mode GL_FRONT_AND_BACK"({ state }, words): void {
    state.polygonMode = words.choice(POLYGON_MODES);
  },
  "patch parameter vertices"({ state }, words): void {
    state.patchSize = words.count(32, 1);
  },
  "patch parameter default level outer"({ state }, words): void {
    state.outerLevels = words.numbers(4);
  },
  "patch parameter default level inner"({ state }, words): void {
    state.innerLevels = words.numbers(2);
  },
  "viewport indexed"({ state }, words): void {
    const index = words.count(15);
    const [x, y, width, height] = [-MAX_SIDE, -MAX_SIDE, 0, 0].map((lowest) => words.count(MAX_SIDE, lowest));
    state.viewports[index] = { x, y, width, height };
  },
  "memory barrier": nothing,
  "fbfetch barrier": nothing,
  "blend barrier": nothing,
  hint: nothing,
};

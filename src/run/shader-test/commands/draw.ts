import { storedKind } from "../../bindings/slots.ts";
import { attributePorts } from "../../calls/attributes.ts";
import { PRIMITIVE_MODES } from "../../pipeline/assembly.ts";
import { runDispatch } from "../../pipeline/dispatch.ts";
import { type DrawCall, lastVertexStage, runDraw, simpleCall } from "../../pipeline/draw.ts";
import { findPort, type Port } from "../../pipeline/ports.ts";
import type { Attribute } from "../../pipeline/vertex.ts";
import type { CommandTable, Machine } from "../machine.ts";
import { Verdict } from "../parse.ts";
import { attributesOfColumn } from "../vertex-data.ts";
import { spellings, type Words } from "../words.ts";

const GL_MODES = spellings(PRIMITIVE_MODES, (mode) => `GL_${mode.replaceAll("-", "_").toUpperCase()}`);

function portsOfMachine({ stages }: Machine): Port[] {
  return attributePorts(stages.vertex ?? lastVertexStage(stages));
}

function feed(port: Port | undefined, data: readonly number[], size: number, stride: number): Attribute[] {
  if (port === undefined) return [];
  const { slot, type } = port;
  return [{ slot, scalar: storedKind(type), data, size: Math.min(size, type.size), offset: 0, stride, divisor: 0 }];
}

function draw(machine: Machine, call: DrawCall, patchSize: number): void {
  const ports = portsOfMachine(machine);
  const current = [...machine.currentAttributes].flatMap(([name, value]) =>
    feed(findPort(ports, name), value, value.length, 0),
  );
  const withCurrent = { ...call, attributes: [...current, ...call.attributes] };
  const targets = { framebuffer: machine.drawTarget, feedback: null };
  machine.bindTextures();
  runDraw(machine.stages, machine.bindings, { ...machine.state, patchSize }, withCurrent, targets);
}

/** A rectangle goes to attribute 0, which piglit binds to `piglit_vertex`. */
function positionPort(ports: readonly Port[]): Port | undefined {
  return (
    findPort(ports, "piglit_vertex") ??
    findPort(ports, "gl_Vertex") ??
    ports.find((port) => port.active && port.location === 0) ??
    ports.find((port) => port.active && port.location === undefined && !/^(gl|piglit)_/.test(port.name))
  );
}

function cornersOf([x, y, width, height]: readonly number[]): number[] {
  return [x, y, x + width, y, x, y + height, x + width, y + height];
}

function drawRect(machine: Machine, words: Words, instanced: boolean): void {
  const inPixels = words.take("ortho");
  const asPatch = words.take("patch");
  const textured = words.take("tex");
  const instances = instanced ? words.count() : 1;
  let rectangle = words.numbers(4);
  if (inPixels) {
    const sides = [machine.needs.width, machine.needs.height];
    rectangle = rectangle.map((value, index) =>
      Math.fround(2 * Math.fround(value / sides[index % 2]) - (index < 2 ? 1 : 0)),
    );
  }
  const ports = portsOfMachine(machine);
  const attributes = feed(positionPort(ports), cornersOf(rectangle), 2, 2);
  if (textured) {
    const port = findPort(ports, "piglit_texcoord") ?? findPort(ports, "gl_MultiTexCoord0");
    attributes.push(...feed(port, cornersOf(words.numbers(4)), 2, 2));
  }
  draw(machine, { ...simpleCall(asPatch ? "patches" : "triangle-strip", 4, attributes), instances }, 4);
}

function drawArrays(machine: Machine, words: Words): void {
  const instanced = words.take("instanced");
  const mode = words.choice(GL_MODES);
  const first = words.count();
  const count = words.count();
  const instances = instanced ? words.count() : 1;
  const [column] = machine.vertexData;
  if (column !== undefined && first + count > column.data.length / column.size) {
    throw new Verdict(
      "fail",
      `[vertex data] has ${column.data.length / column.size} rows, but ${first + count} are needed`,
    );
  }
  const ports = portsOfMachine(machine);
  const attributes = machine.vertexData.flatMap((each) => attributesOfColumn(each, ports));
  draw(machine, { ...simpleCall(mode, count, attributes), first, instances }, machine.state.patchSize);
}

function compute(machine: Machine, words: Words, givesSize: boolean): void {
  const stage = machine.stages.compute;
  if (stage === undefined) throw new Verdict("fail", "there is no compute shader");
  const groups = [words.count(65535), words.count(65535), words.count(65535)];
  const size = givesSize ? [words.count(1024, 1), words.count(1024, 1), words.count(64, 1)] : [1, 1, 1];
  machine.bindTextures();
  runDispatch(stage, machine.bindings, groups, size);
}

export const DRAW_COMMANDS: CommandTable = {
  "draw rect": (machine, words) => drawRect(machine, words, false),
  "draw instanced rect": (machine, words) => drawRect(machine, words, true),
  "draw arrays": drawArrays,
  compute: (machine, words) => compute(machine, words, false),
  "compute group size": (machine, words) => compute(machine, words, true),
  color({ currentAttributes }, words): void {
    currentAttributes.set("gl_Color", words.numbers(4));
  },
  "vertex attrib handle"({ currentAttributes }, words): void {
    currentAttributes.set(words.word("an attribute's name"), [words.count()]);
  },
};

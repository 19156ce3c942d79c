import { slotCount } from "../../back/js/contract.ts";
import { halfBitsToFloat } from "../../lang/arithmetic.ts";
import type { Scalar } from "../../lang/constants.ts";
import { NAMED_TYPES } from "../../lang/named-types.ts";
import { innermost, type ScalarKind, Trait } from "../../lang/types.ts";
import { wrongName } from "../arguments.ts";
import { followPath, rootOf } from "../bindings/places.ts";
import { SlotPlace, storedKind } from "../bindings/slots.ts";
import { type Port, portAddresses } from "../pipeline/ports.ts";
import type { Attribute } from "../pipeline/vertex.ts";
import { type Line, Verdict } from "./parse.ts";
import { Words } from "./words.ts";

/** The `[vertex data]` section: a header of `name/type/count[/column]` and a row to each vertex. */

export interface Column {
  readonly name: string;
  readonly read: (words: Words) => Scalar;
  readonly size: number;
  /** Which column of a matrix it feeds. */
  readonly matrixColumn: number;
  readonly data: Scalar[];
}

function reader(kind: ScalarKind): Column["read"] {
  return (words) => words.scalar(kind);
}

function narrowReader(bits: number, signed: boolean): Column["read"] {
  const wrap = signed ? BigInt.asIntN : BigInt.asUintN;
  return (words) => Number(wrap(bits, BigInt(words.scalar("int64"))));
}

function readHalf(words: Words): number {
  const word = words.word("a number");
  return /^0x/i.test(word) ? halfBitsToFloat(Number(word)) : new Words(word).number();
}

const READERS: ReadonlyMap<string, Column["read"]> = new Map([
  ["float", reader("float")],
  ["double", reader("double")],
  ["half", readHalf],
  ["int", reader("int")],
  ["uint", reader("uint")],
  ["short", narrowReader(16, true)],
  ["ushort", narrowReader(16, false)],
  ["byte", narrowReader(8, true)],
  ["ubyte", narrowReader(8, false)],
]);

function parseColumn(header: string, line: number): Column {
  const [name, typeName, shape = "", column = "0"] = header.split("/");
  const read = READERS.get(typeName);
  const size = NAMED_TYPES.get(shape)?.rows ?? Number(shape);
  if (read === undefined || ![1, 2, 3, 4].includes(size) || !/^[0-3]$/.test(column)) {
    throw new Verdict("fail", `\`${header}\` is not a column such as \`position/float/2\``, line);
  }
  return { name, read, size, matrixColumn: Number(column), data: [] };
}

export function parseVertexData([header, ...rows]: readonly Line[]): Column[] {
  if (header === undefined) return [];
  const columns = header.text.split(/\s+/).map((text) => parseColumn(text, header.number));
  for (const row of rows) {
    const words = new Words(row.text);
    try {
      for (const { data, read, size } of columns) data.push(...Array.from({ length: size }, () => read(words)));
    } catch (error) {
      if (error instanceof Verdict) error.line = row.number;
      throw error;
    }
  }
  return columns;
}

/** An array feeds a whole location, which several attributes may share by components. */
function sharersOf(attribute: Attribute, port: Port, ports: readonly Port[]): Attribute[] {
  const first = portAddresses(port)[attribute.slot - port.slot] & ~3;
  return ports.flatMap((sharer) =>
    portAddresses(sharer).flatMap((address, index) => {
      const offset = address - first;
      return offset >= 0 && offset < attribute.stride
        ? [{ ...attribute, slot: sharer.slot + index, size: 1, offset }]
        : [];
    }),
  );
}

export function attributesOfColumn({ name, data, size, matrixColumn }: Column, ports: readonly Port[]): Attribute[] {
  const port = ports.find((candidate) => candidate.name === rootOf(name));
  if (port === undefined) {
    const names = ports.map((candidate) => candidate.name);
    throw wrongName("there is no attribute", name, names);
  }
  const place = followPath(
    new SlotPlace(port.type, new Float64Array(0), port.slot),
    name,
    port.name.length,
  ) as SlotPlace;
  const type = innermost(place.type);
  const columnSlots = slotCount(type) / Math.max(type.columns, 1);
  if (matrixColumn * columnSlots >= slotCount(place.type))
    throw new Verdict("fail", `\`${name}\` has no column ${matrixColumn}`);
  const slot = place.slot + matrixColumn * columnSlots;
  const fed = Math.min(size, Math.max(type.rows, 1));
  const attribute = { slot, scalar: storedKind(type), data, size: fed, offset: 0, stride: size, divisor: 0 };
  const isShared = ports.some(({ location, layout }) => location === port.location && layout.component !== undefined);
  return isShared && (type.traits & Trait.Wide) === 0 ? sharersOf(attribute, port, ports) : [attribute];
}

import type { CompiledStage } from "../../back/js/contract.ts";
import type { Scalar } from "../../lang/constants.ts";
import { innermost, isNumeric, type ScalarKind } from "../../lang/types.ts";
import {
  ArgumentError,
  checkKeys,
  entriesOf,
  isList,
  isRecord,
  wholeNumber,
  wrongName,
  wrongValue,
} from "../arguments.ts";
import { checkedScalar } from "../bindings/values.ts";
import { type Port, portsOf } from "../pipeline/ports.ts";
import type { Attribute } from "../pipeline/vertex.ts";

type Numbers = ArrayLike<number> | ArrayLike<bigint>;

/** An array with more to say than its numbers. `size`, `stride` and `offset` count numbers, not bytes. */
export interface AttributeArray {
  readonly data: Numbers | readonly Numbers[];
  /** Numbers to a vertex, if fewer than the attribute has. The rest are (0, 0, 0, 1). */
  readonly size?: number;
  readonly stride?: number;
  readonly offset?: number;
  /** Advance with every nth instance, and not with each vertex. */
  readonly divisor?: number;
}

/** One flat array, an array to each vertex, or one `value` for all vertices. */
export type AttributeValue = Numbers | readonly Numbers[] | AttributeArray | { readonly value: number | Numbers };

export interface NamedAttribute extends Attribute {
  readonly name: string;
  /** How many vertices or instances it can feed. */
  readonly length: number;
}

const FED_BY_THE_PIPELINE = /^gl_(Vertex(ID|Index)|Instance|Base|Draw|View|Sub)/;

export function attributePorts(stage: CompiledStage): Port[] {
  return portsOf(stage, "in").filter(({ name }) => !FED_BY_THE_PIPELINE.test(name));
}

/** The numbers in one list, and how many each row had if they came in rows. */
function flatten(data: unknown, scalar: ScalarKind, path: string): { list: ArrayLike<Scalar>; rowSize?: number } {
  if (!isList(data)) throw wrongValue(path, "an array", data);
  if (!Array.isArray(data)) return { list: data as ArrayLike<Scalar> };
  const check = (value: unknown, index: number): Scalar => checkedScalar(scalar, value, `${path}[${index}]`);
  if (!isList(data[0])) return { list: data.map(check) };
  const rowSize = data[0].length;
  const list = data.flatMap((row, index) => {
    if (!isList(row) || row.length !== rowSize) throw wrongValue(`${path}[${index}]`, `an array of ${rowSize}`, row);
    return Array.from(row, (value) => check(value, index));
  });
  return { list, rowSize };
}

function attributeOf(port: Port, value: unknown): NamedAttribute {
  const { name, slot, type } = port;
  const path = `attributes.${name}`;
  const inner = innermost(type);
  if (!isNumeric(inner)) throw new ArgumentError(`\`${path}\` is a \`${inner.name}\`, which no array can feed`);
  const { scalar } = inner;

  if (isRecord(value) && "value" in value) {
    checkKeys(value, path, ["value"]);
    const { list } = flatten(isList(value.value) ? value.value : [value.value], scalar, `${path}.value`);
    const size = wholeNumber(list.length, `${path}.value.length`, 1, type.size);
    return { name, slot, scalar, data: list, size, offset: 0, stride: 0, divisor: 0, length: Infinity };
  }
  const given = isRecord(value) ? value : { data: value };
  checkKeys(given, path, ["data", "size", "stride", "offset", "divisor", "value"]);
  const { list, rowSize } = flatten(given.data, scalar, isRecord(value) ? `${path}.data` : path);
  const size = wholeNumber(given.size ?? rowSize ?? type.size, `${path}.size`, 1, type.size);
  const stride = wholeNumber(given.stride ?? rowSize ?? size, `${path}.stride`, 1);
  const offset = wholeNumber(given.offset ?? 0, `${path}.offset`);
  const divisor = wholeNumber(given.divisor ?? 0, `${path}.divisor`);
  if (given.stride === undefined && (list.length - offset) % stride !== 0) {
    throw new ArgumentError(
      `\`${path}\` has ${list.length} numbers, which is not ${size} to each vertex; give rows, or \`{ data, size }\``,
    );
  }
  const length = Math.max(Math.floor((list.length - offset - size) / stride) + 1, 0);
  return { name, slot, scalar, data: list, size, offset, stride, divisor, length };
}

export function attributesOf(stage: CompiledStage, values: unknown): NamedAttribute[] {
  const ports = new Map(attributePorts(stage).map((port) => [port.name, port]));
  return entriesOf(values, "attributes").map(([name, value]) => {
    const port = ports.get(name);
    if (port === undefined) throw wrongName("there is no attribute", name, ports.keys());
    return attributeOf(port, value);
  });
}

import type { Constant } from "../../lang/constants.ts";
import { arrayType, hasFields, isNumeric, type Type, typeName } from "../../lang/types.ts";
import { ArgumentError, wrongName } from "../arguments.ts";
import { nestValue, type Value } from "./values.ts";

/** Somewhere that a value of a type is kept: in slots, or in the bytes of a block. */
export interface Place {
  readonly type: Type;
  /** Elements of an array, or fields of a struct; 0 for the rest. */
  readonly partCount: number;
  part(index: number): Place;
  /** Only for a place with no parts, or an array of numeric ones. A handle is one number. Scalars are converted. */
  read(): Constant;
  write(scalars: Constant): void;
}

export function partCountOf(type: Type): number {
  if (type.kind === "array") return type.length;
  return hasFields(type) ? type.fields.length : 0;
}

function isAggregate(type: Type): boolean {
  return type.kind === "array" || hasFields(type);
}

export function partsOf(place: Place): Place[] {
  return Array.from({ length: place.partCount }, (_, index) => place.part(index));
}

/** The places with no parts that make up a place, in order. */
export function leavesOf(place: Place): Place[] {
  return isAggregate(place.type) ? partsOf(place).flatMap(leavesOf) : [place];
}

export function writeAll(place: Place, scalars: Constant): void {
  let next = 0;
  for (const leaf of leavesOf(place)) {
    leaf.write(scalars.slice(next, next + leaf.type.size));
    next += leaf.type.size;
  }
}

export function readValue(place: Place): Value {
  const { type } = place;
  if (type.kind === "array") {
    if (!isNumeric(type.element)) return partsOf(place).map(readValue);
    return nestValue(arrayType(type.element, place.partCount), place.read());
  }
  if (!hasFields(type)) return nestValue(type, place.read());
  return Object.fromEntries(type.fields.map((field, index) => [field.name, readValue(place.part(index))]));
}

/** The first name of a path such as `lights[0].color`. */
export function rootOf(path: string): string {
  return /^[^.[]*/.exec(path)?.[0] ?? "";
}

/** Goes from the place of `path`'s first `start` characters to that of all of it. */
export function followPath(root: Place, path: string, start: number): Place {
  const step = /\[(\d+)\]|\.(\w+)/y;
  let place = root;
  for (let at = start; at < path.length; at = step.lastIndex) {
    step.lastIndex = at;
    const [, index, member] = step.exec(path) ?? [];
    const { type } = place;
    const reached = `\`${path.slice(0, at)}\``;
    if (index !== undefined && type.kind === "array" && Number(index) < place.partCount) {
      place = place.part(Number(index));
    } else if (member !== undefined && hasFields(type)) {
      const names = type.fields.map((field) => field.name);
      if (!names.includes(member)) throw wrongName(`${reached} has no member`, member, names);
      place = place.part(names.indexOf(member));
    } else {
      throw new ArgumentError(`there is no \`${path}\`: ${reached} is a \`${typeName(type)}\``);
    }
  }
  return place;
}

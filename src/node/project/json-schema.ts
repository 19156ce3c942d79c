import type { Node } from "jsonc-parser";
import { didYouMean } from "../../base/suggest.ts";
import { listOf } from "../../base/words.ts";

/** The part of JSON Schema that the config's schema uses, checked on a syntax tree so that a fault has a place. */

type JsonType = "object" | "array" | "string" | "number" | "integer" | "boolean";

export interface Schema {
  readonly description?: string;
  /** What a value must be, in words that follow "must be". By default they are made from `type` or `enum`. */
  readonly title?: string;
  readonly type?: JsonType;
  readonly enum?: readonly string[];
  /** No two of these accept the same kind of JSON value. */
  readonly anyOf?: readonly Schema[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | false;
  readonly propertyNames?: Schema;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly pattern?: string;
}

export interface SchemaFault {
  readonly node: Node;
  readonly message: string;
  readonly hint?: string;
}

const TYPE_WORDS: Readonly<Record<JsonType, string>> = {
  object: "an object",
  array: "an array",
  string: "a string",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
};

function expectation(schema: Schema): string {
  if (schema.title !== undefined) return schema.title;
  const choices = schema.enum?.map((choice) => `"${choice}"`) ?? schema.anyOf?.map(expectation);
  return choices === undefined ? TYPE_WORDS[schema.type as JsonType] : listOf(choices, "or");
}

function hasKind(node: Node, { type }: Schema): boolean {
  return node.type === (type === "integer" ? "number" : type);
}

/** Whether the value itself is right, whatever its members are. */
function holds(node: Node, schema: Schema): boolean {
  if (!hasKind(node, schema)) return false;
  const { minimum = -Infinity, maximum = Infinity, minItems = 0, maxItems = Infinity, pattern = "" } = schema;
  const { value, children = [] } = node;
  if (schema.type === "integer" && !Number.isInteger(value)) return false;
  if (node.type === "number") return Number.isFinite(value) && value >= minimum && value <= maximum;
  if (node.type === "array") return children.length >= minItems && children.length <= maxItems;
  if (node.type === "string") return schema.enum?.includes(value) ?? new RegExp(pattern, "u").test(value);
  return true;
}

function unknownKey(key: Node, known: readonly string[], path: string): SchemaFault {
  const message = `unknown key \`${key.value}\`${path === "" ? "" : ` in \`${path}\``}`;
  const all = known.length <= 16 ? `the keys are ${listOf(known, "and")}` : undefined;
  // Such as `include` for `includePaths`, which is too far for a slip of the fingers.
  const longer = key.value.length >= 4 ? known.find((name) => name.startsWith(key.value.replace(/s$/, ""))) : undefined;
  return { node: key, message, hint: didYouMean(key.value, known) ?? (longer ? `did you mean \`${longer}\`?` : all) };
}

function* memberFaults(object: Node, schema: Schema, path: string): Generator<SchemaFault> {
  const { properties = {}, additionalProperties, propertyNames, required = [] } = schema;
  const seen = new Set<string>();
  for (const [key, value] of (object.children ?? []).map((member) => member.children as Node[])) {
    const name: string = key.value;
    const memberPath = path === "" ? name : `${path}.${name}`;
    const memberSchema = Object.hasOwn(properties, name) ? properties[name] : additionalProperties;
    if (seen.has(name)) {
      yield { node: key, message: `\`${memberPath}\` is given twice` };
    } else if (propertyNames !== undefined && !holds(key, propertyNames)) {
      yield { node: key, message: `a key in \`${path}\` must be ${expectation(propertyNames)}` };
    } else if (memberSchema) {
      yield* schemaFaults(value, memberSchema, memberPath);
    } else {
      yield unknownKey(key, Object.keys(properties), path);
    }
    seen.add(name);
  }
  for (const name of required) {
    if (!seen.has(name)) yield { node: object, message: `\`${path}\` has no \`${name}\`` };
  }
}

/** `path` is how messages name the value: `overrides[0].preset`. */
export function* schemaFaults(node: Node, schema: Schema, path = ""): Generator<SchemaFault> {
  const chosen = schema.anyOf?.find((choice) => hasKind(node, choice)) ?? schema;
  if (!holds(node, chosen)) {
    const hint = node.type === "string" ? didYouMean(node.value, chosen.enum ?? []) : undefined;
    yield { node, message: `${path === "" ? "the config" : `\`${path}\``} must be ${expectation(chosen)}`, hint };
  } else if (node.type === "object") {
    yield* memberFaults(node, chosen, path);
  } else if (chosen.items !== undefined) {
    for (const [index, item] of (node.children ?? []).entries()) {
      yield* schemaFaults(item, chosen.items, `${path}[${index}]`);
    }
  }
}

import type { Scalar } from "../../../lang/constants.ts";
import type { ScalarKind } from "../../../lang/types.ts";
import { readBytes, writeBytes } from "../../bindings/blocks.ts";
import type { CommandTable, Machine } from "../machine.ts";
import { Verdict } from "../parse.ts";
import { RELATIONS } from "../requirements.ts";
import { spellings, type Words } from "../words.ts";

/** Commands on storage buffers and atomic counters. */

const KINDS = spellings<ScalarKind>(["int", "uint", "float", "double", "int64", "uint64"], (kind) => kind);
const RELATION_NAMES = spellings([...RELATIONS.keys()], (name) => name);
const MAX_BUFFER_BYTES = 2 ** 28;

/** Reads the rest of a probe, such as `== 4`, and holds a value against it. */
function compare(what: string, actual: Scalar, kind: ScalarKind, words: Words): void {
  const relation = words.choice(RELATION_NAMES);
  const expected = words.scalar(kind);
  if (RELATIONS.get(relation)?.(actual, expected)) return;
  throw new Verdict(
    "fail",
    `${what}, expected ${relation === "==" ? "" : `${relation} `}${expected} but got ${actual}`,
  );
}

function bytesAt(machine: Machine, binding: number, offset: number, kind: ScalarKind): DataView {
  const bytes = machine.storageBuffers.get(binding);
  if (bytes === undefined) throw new Verdict("fail", `no storage buffer is bound to ${binding}`);
  if (offset + (kind === "double" || kind.endsWith("64") ? 8 : 4) <= bytes.byteLength) return bytes;
  throw new Verdict("fail", `the offset ${offset} is past the end of a buffer of ${bytes.byteLength} bytes`);
}

function storageBuffer(machine: Machine, words: Words): void {
  const binding = words.count();
  if (words.take("subdata")) {
    const kind = words.choice(KINDS);
    const offset = words.count(MAX_BUFFER_BYTES);
    writeBytes(bytesAt(machine, binding, offset, kind), offset, kind, words.scalar(kind));
    return;
  }
  const bytes = new DataView(new ArrayBuffer(words.count(MAX_BUFFER_BYTES)));
  machine.storageBuffers.set(binding, bytes);
  for (const { buffer } of [...machine.bindings.blocks.values()].flatMap((block) => block.elements)) {
    if (buffer.storage === "buffer" && buffer.binding === binding) buffer.bytes = bytes;
  }
}

function counterAt({ bindings }: Machine, binding: number, index: number): Uint32Array {
  const counter = bindings.counterBuffers.get(binding)?.subarray(index, index + 1);
  if (counter?.length !== 1) throw new Verdict("fail", `there is no counter ${index} at binding ${binding}`);
  return counter;
}

export const BUFFER_COMMANDS: CommandTable = {
  ssbo: storageBuffer,
  "probe ssbo"(machine, words): void {
    const kind = words.choice(KINDS);
    const binding = words.count();
    const offset = words.count(MAX_BUFFER_BYTES);
    const actual = readBytes(bytesAt(machine, binding, offset, kind), offset, kind);
    compare(`at byte ${offset} of buffer ${binding}`, actual, kind, words);
  },
  "atomic counters"({ bindings }, words): void {
    bindings.counterBuffers.set(0, new Uint32Array(words.count()));
  },
  "atomic counter buffer"({ bindings }, words): void {
    bindings.counterBuffers.set(words.count(), new Uint32Array(words.count()));
  },
  "atomic counter"(machine, words): void {
    counterAt(machine, words.count(), words.count())[0] = Number(words.scalar("uint"));
  },
  "probe atomic counter"(machine, words): void {
    const binding = words.take("buffer") ? words.count() : 0;
    const index = words.count();
    compare(`in counter ${index}`, counterAt(machine, binding, index)[0], "uint", words);
  },
};

import { decodeSource } from "../../base/decode.ts";
import type { Subject } from "./flavour.ts";
import { blank, changeCode } from "./text.ts";

/** Babylon's `#include<name>(search,replacement,…)[first..end]`, which is more than the preprocessor reads. */

const INCLUDE = /(#include[ \t]?<([^>\r\n]+)>)(?:\(([^\r\n]*)\))?(?:\[([^\]\r\n]*)\])?/g;

const MOST_COPIES = 256;

const DEFAULT_BOUNDS = new Map([
  ["maxSimultaneousLights", 4],
  ["maxSimultaneousMorphTargets", 0],
]);

interface Inclusion {
  readonly name: string;
  readonly replacements: string | undefined;
  readonly indices: string | undefined;
}

/** With uniform buffers, which WebGL 2 has, `__decl__defaultVertex` is `defaultUboDeclaration`. */
function chunkName(name: string): string {
  if (!name.includes("__decl__")) return name;
  return `${name.replace("__decl__", "").replace("Vertex", "Ubo").replace("Fragment", "Ubo")}Declaration`;
}

/** A search is a regular expression. One that repeats could take for ever, and is taken as plain text. */
function replaceEach(text: string, search: string, replacement: string): string {
  if (search === "") return text;
  if (/^[\w .^$\\|]+$/.test(search) && !search.endsWith("\\")) {
    return text.replace(new RegExp(search, "g"), replacement);
  }
  return text.replaceAll(search.replace(/\\(\W)/g, "$1"), () => replacement);
}

export class BabylonIncludes {
  private readonly subject: Subject;
  private readonly inclusions: Inclusion[] = [];

  constructor(subject: Subject) {
    this.subject = subject;
  }

  /** Gives each `#include` that has arguments a number in place of its name, by which `resolve` finds them. */
  number(text: string): string {
    return changeCode(text, INCLUDE, ([whole, plain, name, replacements, indices]) => {
      if (whole === plain) return whole;
      const numbered = `#include<@${this.inclusions.length.toString(36)}>`;
      if (numbered.length > whole.length) return plain + blank(whole.slice(plain.length));
      this.inclusions.push({ name, replacements, indices });
      return numbered.padEnd(whole.length);
    });
  }

  /** The name that the author wrote. */
  nameOf(path: string): string {
    return this.inclusionOf(path)?.name ?? path;
  }

  resolve(path: string, from: string): { name: string; text: string } | undefined {
    const inclusion = this.inclusionOf(path);
    const name = chunkName(inclusion?.name ?? path);
    const chunk = this.subject.chunks?.(name);
    if (inclusion === undefined) return chunk === undefined ? undefined : { name: `<${name}>`, text: chunk };

    const source = chunk ?? this.subject.include?.(name, from, true)?.source;
    if (source === undefined) return undefined;
    return { name: `<${name}>`, text: this.instantiate(decodeSource(source), inclusion) };
  }

  private inclusionOf(path: string): Inclusion | undefined {
    return path.startsWith("@") ? this.inclusions[Number.parseInt(path.slice(1), 36)] : undefined;
  }

  private instantiate(chunk: string, { replacements, indices }: Inclusion): string {
    const pairs = replacements?.split(",") ?? [];
    let text = chunk;
    for (let at = 0; at < pairs.length && text.length < 16 * chunk.length + 4096; at += 2) {
      text = replaceEach(text, pairs[at], pairs[at + 1] ?? "");
    }
    if (indices === undefined) return text;
    const [first, end] = indices.split("..");
    if (end === undefined) return text.replaceAll("{X}", first);
    const start = Number.parseInt(first, 10);
    const length = Math.min(this.boundOf(end) - start, MOST_COPIES);
    return Array.from({ length }, (_, index) => `${text.replaceAll("{X}", String(start + index))}\n`).join("");
  }

  private boundOf(word: string): number {
    if (/^\d+$/.test(word)) return Number(word);
    const { defines } = this.subject;
    const macro = word === "maxSimultaneousMorphTargets" ? "NUM_MORPH_INFLUENCERS" : word;
    const stated = Object.hasOwn(defines, macro) ? Number(defines[macro]) : Number.NaN;
    return Number.isInteger(stated) ? stated : (DEFAULT_BOUNDS.get(word) ?? 1);
  }
}

import { didYouMean } from "../../base/suggest.ts";
import type { Layout } from "../../lang/qualifiers.ts";
import type { Type } from "../../lang/types.ts";
import type { Value } from "../nodes.ts";
import { mismatch } from "../validate-types.ts";
import type { LayoutDescription } from "./public.ts";

/** What a user of `tepui/ir` gets wrong is a `TypeError`. */

export function unknownName(what: string, name: unknown, known: Iterable<string>): TypeError {
  const hint = didYouMean(String(name), [...known]);
  return new TypeError(`there is no ${what} \`${String(name)}\`${hint === undefined ? "" : `; ${hint}`}`);
}

export function requireTypes(what: string, values: readonly Value[], models: readonly { type: Type }[]): void {
  const types = models.map(({ type }) => type);
  const problem = mismatch(what, values, types);
  if (problem !== null) throw new TypeError(problem);
}

export function checkedName(name: unknown): string {
  if (typeof name === "string" && /^[A-Za-z_]\w*$/.test(name)) return name;
  throw new TypeError(`\`${String(name)}\` is not a name`);
}

export function checkedLayout(layout: LayoutDescription = {}): Layout {
  for (const [key, value] of Object.entries(layout)) {
    checkedName(key);
    if (value !== true && !Number.isSafeInteger(value)) checkedName(value);
  }
  return { ...layout } as Layout;
}

import { didYouMean } from "../../base/suggest.ts";
import { EXTENSIONS, tableNamesOf } from "../../lang/extensions.ts";

/** A device's whole list may name what we do not know, but a single name that changes nothing is a slip. */
export function isKnownExtension(name: string): boolean {
  return tableNamesOf(name).some((each) => EXTENSIONS.has(each));
}

export function extensionHint(name: string): string | undefined {
  return didYouMean(name.replace(/^GL_/, ""), EXTENSIONS.keys());
}

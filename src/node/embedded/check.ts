import type { Diagnostic } from "../../base/diagnostics.ts";
import { findEmbedded } from "./find.ts";
import { type CheckText, checkPartial, placeKey } from "./partial.ts";

/** The diagnostics of a script's shaders, at their places in the script. */
export function checkEmbedded(code: string, path: string, check: CheckText): Diagnostic[] {
  const diagnostics = findEmbedded(code, path).flatMap((shader) => shader.relocate(checkPartial(shader, path, check)));
  // A piece is checked by itself, and again in each shader that it goes into.
  return [...new Map(diagnostics.map((diagnostic) => [placeKey(diagnostic), diagnostic])).values()];
}

import { wrongValue } from "../run/arguments.ts";
import type { Runnable } from "../run/calls/session.ts";
import { type Program, partsOf } from "./program.ts";

export function runnableOf(program: Program): Runnable {
  const parts = partsOf(program);
  if (parts === undefined) throw wrongValue("program", "a result of `link`", program);
  return { linked: parts.linked, diagnostics: program.diagnostics };
}

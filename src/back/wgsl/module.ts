import type { SsaFunction } from "../../ssa/nodes.ts";
import { printFunction } from "./functions.ts";
import type { Globals } from "./globals.ts";
import { Plan } from "./plan.ts";

const JOINING = /[-+<>=&|/*!%^]/;

/** Drops the white space that separates nothing. */
export function minified(text: string): string {
  return text.replace(/,\n\}/g, "}").replace(/\s+/g, (space, at: number, whole: string) => {
    const [before, after] = [whole[at - 1], whole[at + space.length] ?? ";"];
    const isBetweenWords = /\w/.test(before) && /\w/.test(after);
    return isBetweenWords || (JOINING.test(before) && before !== "=" && JOINING.test(after)) ? " " : "";
  });
}

/** `entryAttributes` stand before `main`. */
export function printModule(globals: Globals, entryAttributes: string): string {
  const { module, declarations } = globals;
  const effects = new Map<SsaFunction, number>();
  const functions = module.functions.map((subject) => {
    const plan = new Plan(subject, effects);
    effects.set(subject, plan.effects);
    return printFunction(globals, subject, plan, subject === module.main ? entryAttributes : "");
  });
  const bindings = globals.bindings.sort(([a], [b]) => a.group - b.group || a.binding - b.binding);
  const lines: string[] = [];
  const addParagraph = (paragraph: readonly string[]): void => {
    for (const line of paragraph) lines.push(line);
    if (paragraph.length > 0) lines.push("");
  };
  addParagraph([...globals.directives]);
  for (const struct of declarations.structs) lines.push(struct, "");
  addParagraph(declarations.constants);
  addParagraph(bindings.map(([, text]) => text));
  addParagraph(globals.variables);
  for (const helper of declarations.helpers) lines.push(helper, "");
  for (const paragraph of functions) addParagraph(paragraph);
  return lines.join("\n");
}

import type { Directive } from "../../front/tokens/directives.ts";
import { isCode, isComment, type SourceToken, wouldFuse } from "../../front/tokens/tokenize.ts";
import { hasUnknownText, mustStay } from "./pieces.ts";

/** Joins the code among tokens. `needsSpace` is asked wherever something stood between two. */
function joined(tokens: readonly SourceToken[], needsSpace: (left: string, right: string) => boolean): string {
  let text = "";
  let previous = "";
  let isApart = false;
  for (const token of tokens) {
    if (isCode(token)) {
      text += isApart && previous !== "" && needsSpace(previous, token.value) ? ` ${token.value}` : token.value;
      previous = token.value;
    }
    if (token.kind !== "continuation") isApart = !isCode(token);
  }
  return text;
}

const always = (): boolean => true;

/** A macro may be defined again elsewhere, which is allowed only if its body has spaces in the same places. */
function definition({ tokens, operands }: Directive): string {
  const [name, next] = operands;
  const afterName = tokens.slice(tokens.indexOf(name) + 1).filter(({ kind }) => kind !== "continuation");
  const hasParameters = afterName[0] === next && next?.value === "(";
  const bodyStart = hasParameters ? afterName.findIndex(({ value }) => value === ")") + 1 : 0;
  const head = `#define ${name.value}${joined(afterName.slice(0, bodyStart), wouldFuse)}`;
  return `${head}${hasParameters && bodyStart === 0 ? "" : " "}${joined(afterName.slice(bodyStart), always)}`.trimEnd();
}

/** Every directive stays. Engines find some with patterns, so only a condition loses the spaces inside it. */
export function shortenDirective(directive: Directive, written: string): string {
  const { name, tokens, operands } = directive;
  const hasLicence = tokens.some((token) => isComment(token) && mustStay(token));
  if (hasUnknownText(directive) || hasLicence || name === "") return written;
  if (operands.length === 0) return `#${name}`;
  if (name === "define") return definition(directive);

  const rest = tokens.slice(tokens.indexOf(operands[0]));
  if (name === "if" || name === "elif") return `#${name} ${joined(rest, wouldFuse)}`;
  if (name !== "include" && name !== "pragma" && name !== "error") return `#${name} ${joined(rest, always)}`;
  return written.slice(0, operands[operands.length - 1].start - directive.start) + operands[operands.length - 1].text;
}

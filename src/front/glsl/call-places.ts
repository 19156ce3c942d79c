import type { BuiltInCall } from "../../tree/nodes.ts";
import type { Parser } from "./parser.ts";

/** Some built-ins must be reached by every invocation, and so may stand only in straight-line code of `main`. */

const BEGIN = "beginInvocationInterlockARB";
const END = "endInvocationInterlockARB";

function hasCalled(parser: Parser, name: string): boolean {
  return parser.interlockCalls.includes(name);
}

export function checkCallPlace(parser: Parser, call: BuiltInCall): void {
  const { name } = call.ref;
  const isInterlock = name === BEGIN || name === END;
  if (!isInterlock && (name !== "barrier" || parser.dialect.stage !== "tess-control")) return;
  let fault: string | undefined;
  if (parser.function?.name !== "main") fault = "outside `main`";
  else if (parser.flow.branches > 0) fault = "inside control flow";
  else if (parser.flow.hasReturned) fault = "after a `return`";
  else if (isInterlock && hasCalled(parser, name)) fault = "twice";
  else if (name === END && !hasCalled(parser, BEGIN)) fault = `before \`${BEGIN}\``;
  if (fault !== undefined) parser.error("misplaced-call", call, `\`${name}\` cannot be called ${fault}`);
  if (isInterlock) parser.interlockCalls.push(name);
}

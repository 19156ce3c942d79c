/**
 * For tests that need a system checker or the shared test data:
 *
 *     const glslang = program("glslang");
 *     describeWith([glslang, testData("corpus")], "printed GLSL", () => {
 *       test("is accepted", () => execFileSync(pathOf(glslang), [file]));
 *     });
 */
import { describe, test } from "vitest";
import { describeMissing, type Requirement, skipsAreForbidden } from "../../conformance/environment.ts";

export { pathOf, program, type Requirement, testData } from "../../conformance/environment.ts";

/** `describe`, unless something is missing: then one skip that says how to get it, or a failure under TEPUI_NO_SKIPS=1. */
export function describeWith(requirements: readonly Requirement[], name: string, body: () => void): void {
  const missing = describeMissing(requirements);
  if (missing === undefined) describe(name, body);
  else reportMissing(name, missing);
}

/** The same for a single test. */
export function testWith(requirements: readonly Requirement[], name: string, body: () => void | Promise<void>): void {
  const missing = describeMissing(requirements);
  if (missing === undefined) test(name, body);
  else reportMissing(name, missing);
}

function reportMissing(name: string, missing: string): void {
  test(name, (context) => {
    if (skipsAreForbidden()) throw new Error(`TEPUI_NO_SKIPS=1 forbids skipping this test, which ${missing}`);
    // The default reporter hides the note of a skip.
    process.stderr.write(`skipped "${name}", which ${missing}\n`);
    context.skip(missing);
  });
}

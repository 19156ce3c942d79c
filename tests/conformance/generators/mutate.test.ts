import { afterAll, expect, test } from "vitest";
import { chromium, closeChromium, compileInChromium } from "../../../conformance/checkers/chromium.ts";
import { liveRegionsInLog, mutate, scan, withRegionMarkers } from "../../../conformance/generators/mutate.ts";
import { Random } from "../../../conformance/harness/random.ts";
import { testWith } from "../../support/needs.ts";

afterAll(closeChromium);

const deadCode = "uniform highp vec3 dead = other + 2.0;";
const comment = "/* const float note = 1.0;\n#if 0 */";
const shader = scan(`#define ON 1
${comment}
#if !ON
${deadCode}
#else
uniform highp vec4 live;
#endif
void main() { gl_Position = live * 2.0; }
`);

testWith([chromium], "Chromium's log names the live regions, however many there are", async () => {
  const liveRegionsOf = async (scanned) => {
    const { log } = await compileInChromium({ webgl: 1, extensions: [] }, "vertex", withRegionMarkers(scanned));
    return liveRegionsInLog(log);
  };
  expect(await liveRegionsOf(shader)).toEqual(new Set([0, 2, 3]));
  expect((await liveRegionsOf(scan(`${"#if 1\n#endif\n".repeat(500)}void main() {}`))).size).toBe(1001);
});

test.each(["type", "name", "qualifier", "drop", "swap", "operator", "literal", "directive"])(
  "a %s mutation changes live text only, the same way for the same seed",
  (kind) => {
    const create = (stream) => mutate(shader, new Set([0, 2, 3]), kind, new Random(7, stream));
    const mutants = Array.from({ length: 40 }, (_, stream) => create(stream));
    expect(mutants.filter(Boolean).length).toBeGreaterThan(30);
    for (const [stream, mutant] of mutants.entries()) {
      if (mutant === undefined) continue;
      expect(mutant).toEqual(create(stream));
      expect(mutant.source.replace(/\s/g, "")).not.toBe(shader.source.replace(/\s/g, ""));
      expect(mutant.source).toContain(deadCode);
      expect(mutant.source).toContain(comment);
    }
  },
);

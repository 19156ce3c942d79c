import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { wrapContext } from "../../src/api/capture.ts";
import { readCapture, trace } from "../../src/api/debug.ts";
import { decodeCapture, encodeCapture } from "../../src/capture/format.ts";

const FILE = Uint8Array.from(readFileSync(new URL("version-1.tepuicap", import.meta.url)));

function changed(change) {
  const draw = decodeCapture(FILE);
  change(draw);
  return encodeCapture(draw);
}

test("a file of version 1 replays as Chromium drew it", () => {
  const { ok, diagnostics, program, scene } = readCapture(FILE);
  expect([ok, diagnostics]).toEqual([true, []]);
  const drawn = [
    { pixel: [5, 5], bytes: [72, 91, 102, 255] },
    { pixel: [70, 60], bytes: [110, 133, 119, 255] },
    { pixel: [30, 120], bytes: [142, 174, 209, 255] },
  ];
  for (const { pixel, bytes } of drawn) {
    const { color } = trace(program, { ...scene, pixel });
    expect(Math.max(...color.map((channel, index) => Math.abs(255 * channel - bytes[index])))).toBeLessThan(1.5);
  }
});

test.each([
  ["another kind of file", new TextEncoder().encode("void main() {}"), "is not a capture"],
  ["a short file", FILE.subarray(0, 100), `it has 100 of its ${FILE.length} bytes`],
  ["a newer version", FILE.with(8, 2), "has version 2"],
  ["a changed byte", FILE.with(999, 0), "checksum"],
  ["a missing part", changed((draw) => delete draw.shaders.vertex), "`capture.shaders.vertex` must be a string"],
  ["too many vertices", changed((draw) => (draw.call.count = 9)), "the draw reads 9"],
  ["a stray array", changed((draw) => (draw.background = { array: "u8", offset: 0, length: 1e9 })), "does not hold"],
  ["a huge picture", changed((draw) => (draw.state.width = 1e9)), "damaged"],
])("%s gets a message", (_name, bytes, message) => {
  const { ok, diagnostics, program, scene } = readCapture(bytes, { name: "a.tepuicap" });
  expect([ok, diagnostics]).toMatchObject([false, [{ code: "bad-capture", file: "a.tepuicap" }]]);
  expect(diagnostics[0].message).toContain(message);
  expect(trace(program, { ...scene, pixel: [0, 0] }).diagnostics).toEqual(diagnostics);
});

function placesIn(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key], ...placesIn(inner)]);
}

test("a wrong value anywhere is a diagnostic or does no harm, and is never an exception", () => {
  const wrong = fc.constantFrom(undefined, null, -1, 0.5, 2e9, "x", [], [null], {}, Uint8Array.of(1));
  const property = fc.property(fc.nat(), wrong, (position, value) => {
    const bytes = changed((draw) => {
      const places = placesIn(draw);
      const [holder, key] = places[position % places.length];
      holder[key] = value;
    });
    const { ok, diagnostics, program, scene } = readCapture(bytes);
    expect(ok).toBe(diagnostics.every(({ severity }) => severity !== "error"));
    if (ok && scene.instances < 9) trace(program, { ...scene, pixel: [0, 0] });
  });
  fc.assert(property, { seed: 8, numRuns: 60 });
});

test("unwrapping restores a context, and fails a capture that waits", async () => {
  const drawArrays = () => {};
  const gl = { drawArrays, TEXTURE_3D: 1 };
  const wrapped = wrapContext(gl);
  const waiting = wrapped.capture();
  expect(gl.drawArrays).not.toBe(drawArrays);
  wrapped.unwrap();
  expect(gl.drawArrays).toBe(drawArrays);
  await expect(waiting).rejects.toThrow("unwrapped");
  expect(() => wrapContext({})).toThrow("must be a WebGL context");
});

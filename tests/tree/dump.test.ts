import { expect, test } from "vitest";
import { dumpModule } from "../../src/tree/dump.ts";
import { moduleOf } from "../support/modules.ts";

test("shows types, qualifiers and the conversions that the source leaves out", () => {
  const module = moduleOf(`#version 330
    layout(std140) uniform Block { int count; };
    layout(location = 1) out vec2 color;
    void main() {
      if (count > 0) color.x = 1.5 * count - color.y;
      else discard;
    }`);
  expect(dumpModule(module)).toBe(`(module fragment 330 core
  (declare (layout std140) uniform Block
    (block Block
      (field int count)))
  (declare (layout location=1) out vec2 color)
  (function void main
    (if
      (when (> bool (member count int <Block>) (int 0))
        (evaluate (= float (swizzle x float color) (- float (* float (float 1.5) (convert float (member count int <Block>))) (swizzle y float color)))))
      (else
        (discard)))))
`);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { tessellate } from "../../src/run/pipeline/tessellator.ts";

const level = fc.oneof(
  fc.integer({ min: 1, max: 9 }),
  fc.integer({ min: 1, max: 900 }).map((value) => value / 100),
);
const patches = fc.record({
  primitive: fc.constantFrom("triangles", "quads"),
  spacing: fc.constantFrom("equal_spacing", "fractional_even_spacing", "fractional_odd_spacing"),
  outer: fc.array(level, { minLength: 4, maxLength: 4 }),
  inner: fc.array(level, { minLength: 2, maxLength: 2 }),
});

test("triangles are counter-clockwise, tile the patch and share every inner edge", () => {
  fc.assert(
    fc.property(patches, ({ outer, inner, ...layout }) => {
      const { points, primitives } = tessellate(layout, outer, inner);
      const areas = primitives.map((corners) => {
        const [[au, av], [bu, bv], [cu, cv]] = corners.map((corner) => points[corner]);
        return ((bu - au) * (cv - av) - (bv - av) * (cu - au)) / 2;
      });
      expect(Math.min(...areas)).toBeGreaterThan(-1e-6);
      expect(areas.reduce((sum, area) => sum + area)).toBeCloseTo(layout.primitive === "quads" ? 1 : 0.5, 9);

      const edges = primitives.flatMap((corners) => corners.map((from, index) => [from, corners[(index + 1) % 3]]));
      const keys = new Set(edges.map(String));
      const onBorder = (point) =>
        point.slice(0, layout.primitive === "quads" ? 2 : 3).some((value) => value === 0 || value === 1);
      const lonely = edges.filter(([from, to]) => !keys.has(String([to, from])));
      expect(lonely.flat().every((index) => onBorder(points[index]))).toBe(true);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("an edge is cut symmetrically, with two short segments for a fractional level", () => {
  const cuts = (spacing, value) =>
    tessellate({ primitive: "isolines", spacing }, [1, value], []).points.map(([u]) => +u.toFixed(5));
  expect(cuts("equal_spacing", 3.2)).toEqual([0, 0.25, 0.5, 0.75, 1]);
  expect(cuts("fractional_even_spacing", 2.5)).toEqual([0, 0.4, 0.5, 0.6, 1]);
  expect(cuts("fractional_odd_spacing", 4)).toEqual([0, 0.25, 0.375, 0.625, 0.75, 1]);
});

test("an outer level that is zero or NaN discards the patch, and a huge one is clamped", () => {
  expect(tessellate({ primitive: "quads" }, [1, 1, 1, 0], [1, 1]).primitives).toEqual([]);
  expect(tessellate({ primitive: "triangles" }, [1, NaN, 1, 1], [1, 1]).primitives).toEqual([]);
  expect(tessellate({ primitive: "isolines" }, [1, Infinity], []).primitives).toHaveLength(64);
});

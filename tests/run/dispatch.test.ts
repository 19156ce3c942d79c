import { expect, test } from "vitest";
import { dispatch } from "../../src/api/run.ts";
import { programOf } from "./programs.ts";

const doubling = () =>
  programOf({
    compute: `layout(local_size_x = 2) in; layout(std430) buffer Data { uint length; vec3 items[]; };
      void main() { items[gl_GlobalInvocationID.x] *= 2.0; length = items.length(); }`,
  });

test("a run-time array is as long as its value, which comes back under the name that it had", () => {
  const items = [
    [1, 2, 3],
    [4, 5, 6],
    [7, 8, 9],
  ];
  const doubled = [
    [2, 4, 6],
    [8, 10, 12],
    [7, 8, 9],
  ];
  expect(dispatch(doubling(), { buffers: { Data: { items } } }).buffers).toEqual({
    Data: { length: 3, items: doubled },
  });
  expect(dispatch(doubling(), { buffers: { items: items.flat() } }).buffers).toEqual({ items: doubled });
  expect(dispatch(doubling()).buffers).toEqual({ Data: { length: 0, items: [] } });
});

test("bytes are in the real layout, and are copied", () => {
  const bytes = Float32Array.of(0, -1, -1, -1, 1, 2, 3, -1);
  const { buffers } = dispatch(doubling(), { buffers: { Data: bytes } });
  expect([...buffers.Data.subarray(1)]).toEqual([-1, -1, -1, 2, 4, 6, -1]);
  expect(bytes[4]).toBe(1);
  expect(() => dispatch(doubling(), { buffers: { Data: new Uint8Array(3) } })).toThrow(
    "`Data.byteLength` must be at least 16",
  );
});

test("groups, shared memory, barriers, counters and images", () => {
  const program = programOf({
    compute: `layout(local_size_x = 2) in; shared uint ids[2];
      layout(binding = 1, offset = 4) uniform atomic_uint runs[2]; layout(r32ui) uniform uimage2D picture;
      void main() {
        ids[gl_LocalInvocationIndex] = gl_GlobalInvocationID.x + 10u * gl_NumWorkGroups.y;
        barrier();
        imageStore(picture, ivec2(gl_GlobalInvocationID.x, 0), uvec4(ids[1u - gl_LocalInvocationIndex]));
        atomicCounterIncrement(runs[1]);
      }`,
  });
  const { counters, images } = dispatch(program, { groups: [2, 3], uniforms: { picture: { width: 4 } } });
  expect(counters).toEqual({ runs: [0, 12] });
  expect([...images.picture.pixels].filter((_, index) => index % 4 === 0)).toEqual([31, 30, 33, 32]);
});

test("arrays of blocks, booleans, doubles and 64-bit integers", () => {
  const program = programOf({
    compute: `#extension GL_ARB_gpu_shader_int64 : require
      layout(local_size_x = 1) in; uniform int64_t step; buffer B { bool b; double d; int64_t i; } both[2];
      void main() { both[1].b = !both[0].b; both[1].d = both[0].d * 2.0; both[1].i = both[0].i + step; }`,
  });
  const first = { b: false, d: 0.1, i: 2n ** 60n };
  const { buffers } = dispatch(program, { uniforms: { step: -1 }, buffers: { both: [first] } });
  expect(buffers.both).toEqual([first, { b: true, d: 0.2, i: 2n ** 60n - 1n }]);
});

test("wrong arguments", () => {
  expect(() => dispatch(doubling(), { buffers: { data: {} } })).toThrow(
    "there is no buffer `data` (did you mean `Data`?)",
  );
  expect(() => dispatch(doubling(), { groups: [1, 1, 1, 1] })).toThrow("`groups` must be one to three numbers");
  expect(() => dispatch(programOf({ fragment: "void main() {}" }))).toThrow("no compute stage");
});

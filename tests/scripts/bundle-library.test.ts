import { basename } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { entrySources } from "../../scripts/bundle.ts";
import { libraryOptions, outputsLoadedBy } from "../../scripts/bundle-library.ts";

const options = { ...libraryOptions("unwritten"), metafile: true };
const whole = (await build(options)).metafile;

/** The sources that have code in what these entry points load. */
function sourcesLoadedBy(entries, metafile) {
  const inputs = [...outputsLoadedBy(entries, metafile)].flatMap((path) =>
    Object.entries(metafile.outputs[path].inputs),
  );
  return inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([source]) => source);
}

test("the main entry is one chunk", () => {
  expect(outputsLoadedBy(["index"], whole).size).toBe(2);
});

test.each([[["index"]], [["index", "glsl"]], [["index", "wgsl"]]])(
  "%j loads no source that it would not have if it were the whole library",
  async (entries) => {
    const entryPoints = entrySources().filter((source) => entries.includes(basename(source, ".ts")));
    const needed = new Set(sourcesLoadedBy(entries, (await build({ ...options, entryPoints })).metafile));
    expect(needed.size).toBeGreaterThan(50);
    expect(sourcesLoadedBy(entries, whole).filter((source) => !needed.has(source))).toEqual([]);
  },
);

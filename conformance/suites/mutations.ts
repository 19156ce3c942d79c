import { chromium, compileInChromium, describeDevice, type WebGlDevice } from "../checkers/chromium.ts";
import {
  liveRegionsInLog,
  type Mutant,
  type MutationKind,
  mutate,
  type ScannedShader,
  scan,
  withRegionMarkers,
} from "../generators/mutate.ts";
import { compileAll, judge } from "../harness/compiler.ts";
import { Random } from "../harness/random.ts";
import type { Outcome, Suite, Test } from "../harness/suite.ts";
import { readCorpus } from "../readers/corpus.ts";
import { envOf } from "./webgl.ts";

const mutationCount = 4000;
const semanticGroup = "type, name or qualifier";

/** Taken in turn. The length shares no factor with the sampling step, so that a sample has the same mix. */
const kinds: readonly MutationKind[] = [
  "type",
  "name",
  "qualifier",
  "drop",
  "type",
  "name",
  "swap",
  "qualifier",
  "operator",
  "type",
  "name",
  "literal",
  "directive",
];

export const mutations: Suite = {
  name: "mutations",
  description: "on small changes to live code of the corpus, our compile verdict is Chromium's",
  target: { percent: 99.5 },
  groups: [{ name: semanticGroup }],
  data: "corpus",
  checkers: [chromium],
  sampleEvery: 5,
  tests({ folder, seed }) {
    const originals = distinctShaders(folder);
    return Array.from({ length: mutationCount }, (_, index): Test => {
      const kind = kinds[index % kinds.length] ?? "drop";
      const create = (): Promise<Mutation> => createMutation(originals, kind, new Random(seed, index));
      return {
        id: `seed${seed}/${String(index).padStart(4, "0")}-${kind}`,
        groups: ["type", "name", "qualifier"].includes(kind) ? [semanticGroup] : [],
        run: async () => checkVerdict(await create()),
        show: async () => (await create()).mutant.source,
      };
    });
  },
};

interface Original {
  readonly id: string;
  readonly stage: "vertex" | "fragment";
  readonly device: WebGlDevice;
  readonly source: string;
  analysis?: { readonly scanned: ScannedShader; readonly liveRegions: ReadonlySet<number> };
}

interface Mutation {
  readonly original: Original;
  readonly mutant: Mutant;
}

/** Many programs share a vertex shader, which would otherwise take most of the draws. */
function distinctShaders(folder: string): Original[] {
  const bySource = new Map<string, Original>();
  for (const { id, webgl, extensions, vertex, fragment } of readCorpus(folder)) {
    const device = { webgl, extensions };
    bySource.set(vertex, { id: `${id}.vert`, stage: "vertex", device, source: vertex });
    bySource.set(fragment, { id: `${id}.frag`, stage: "fragment", device, source: fragment });
  }
  return [...bySource.values()];
}

async function createMutation(originals: readonly Original[], kind: MutationKind, random: Random): Promise<Mutation> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const original = random.pick(originals);
    original.analysis ??= await findLiveRegions(original);
    const mutant = mutate(original.analysis.scanned, original.analysis.liveRegions, kind, random);
    if (mutant !== undefined) return { original, mutant };
  }
  throw new Error(`the corpus has no place for a mutation of kind ${kind}`);
}

/** Chromium's preprocessor says which code is live. */
async function findLiveRegions({ device, stage, source }: Original): Promise<NonNullable<Original["analysis"]>> {
  const scanned = scan(source);
  const marked = await compileInChromium(device, stage, withRegionMarkers(scanned));
  return { scanned, liveRegions: liveRegionsInLog(marked.log) };
}

async function checkVerdict({ original, mutant }: Mutation): Promise<Outcome> {
  const { device, stage } = original;
  const offer = await describeDevice(device);
  const reference = await compileInChromium(device, stage, mutant.source);
  const ours = compileAll([{ stage, source: mutant.source }], { env: envOf(device), ...offer });
  const evidence = reference.log.split("\n").filter((line) => line.startsWith("ERROR"));
  const outcome = judge(ours, reference.ok ? "success" : "compile error", evidence.slice(0, 2).join("\n"));
  if (outcome.status !== "fail") return outcome;
  return { ...outcome, message: `${original.id} ${mutant.description}: ${outcome.message}` };
}

/** Any part of a valid shader may come from a `${…}`, so hiding a part must never make an error certain. */
import { compile, formatDiagnostics } from "../../../src/api/index.ts";
import { checkEmbedded } from "../../../src/node/embedded/check.ts";
import { scan, type Token } from "../../../src/node/embedded/scan.ts";
import { Random } from "../../harness/random.ts";
import { fail, firstLine, type Outcome, pass, type Suite } from "../../harness/suite.ts";
import { readCorpus } from "../../readers/corpus.ts";
import { corpusOptions } from "../corpus.ts";
import { shadersOf } from "../webgl.ts";

const ROUNDS = 4;

type Range = [start: number, end: number];

function nestingOf({ text, directive, startsLine }: Token): number {
  if (directive !== undefined && startsLine) return Number(directive.startsWith("if")) - Number(directive === "endif");
  return Number("{(".includes(text)) - Number("})".includes(text));
}

function endsStatement(tokens: readonly Token[], index: number): boolean {
  const { text, directive } = tokens[index];
  const next = tokens[index + 1];
  if (directive !== undefined) return next?.startsLine !== false;
  return text === ";" || (text === "}" && next?.startsLine !== false && !/^(else|while)$/.test(next?.text ?? ""));
}

/** Some whole statements, declarations or directives. */
function someStatements(tokens: readonly Token[], random: Random): Range | undefined {
  let first = random.below(tokens.length);
  while (first > 0 && !(tokens[first].startsLine && endsStatement(tokens, first - 1))) first--;
  let depth = 0;
  for (let last = first; last < tokens.length && depth >= 0; last++) {
    if (depth === 0 && /^(else|elif)$/.test(tokens[last].directive ?? "")) break;
    depth += nestingOf(tokens[last]);
    if (depth === 0 && endsStatement(tokens, last) && random.chance(50)) return [tokens[first].start, tokens[last].end];
  }
  return undefined;
}

function someWord(tokens: readonly Token[], random: Random): Range {
  const { start, end } = random.pick(tokens.filter(({ text, directive }) => /^\w/.test(text) && text !== directive));
  return [start, end];
}

function scriptWithHole(source: string, name: string, random: Random): string {
  const tokens = scan(source);
  const [start, end] = (random.chance(50) && someStatements(tokens, random)) || someWord(tokens, random);
  const parts = [source.slice(0, start), source.slice(end)].map((part) => part.replace(/\\|`|\$\{/g, "\\$&"));
  return `const ${name} = glsl\`${parts.join(`\${unknown}`)}\`;\n`;
}

export const embeddedHoles: Suite = {
  name: "embedded-holes",
  description: "a corpus shader in a template, with a word or some statements hidden in a hole, has no error",
  target: { percent: 100 },
  data: "corpus",
  sampleEvery: 23,
  tests: ({ folder, seed }) =>
    readCorpus(folder)
      .flatMap((program) => shadersOf(program).map((shader) => ({ program, ...shader })))
      .flatMap((shader) => Array.from({ length: ROUNDS }, (_, round) => ({ ...shader, round })))
      .map(({ program, stage, source, round }, index) => {
        const show = (): string => scriptWithHole(source, stage, new Random(seed, index));
        const { extensions } = corpusOptions(program)[0];
        const run = (): Outcome => {
          const found = checkEmbedded(
            show(),
            "a.js",
            (text, options) => compile(text, { ...options, extensions, name: "a.js" }).diagnostics,
          );
          const text = formatDiagnostics(found.filter(({ severity }) => severity === "error"));
          const hole = show()
            .split("\n")
            .findIndex((line) => line.includes("{unknown}"));
          return text === ""
            ? pass
            : fail(firstLine(text), `${text}\nthe hole is in line ${hole + 1}: ${show().split("\n")[hole]}`);
        };
        return { id: `${program.id}/${stage}/${round}`, run, show };
      }),
};

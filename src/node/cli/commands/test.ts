import type { Command } from "commander";
import { runShaderTest } from "../../../api/run.ts";
import { decodeSource } from "../../../base/decode.ts";
import { printable } from "../../../base/format.ts";
import { readBytes } from "../../project/files.ts";
import { findFiles, readStandardInput, STANDARD_INPUT } from "../inputs.ts";
import { addFormatFlag, parseCount, type ShaderFlags } from "../options.ts";
import { Report } from "../report.ts";
import { colorsOf, mapWithProgress, printResult } from "../terminal.ts";

interface TestFlags extends Pick<ShaderFlags, "format"> {
  loopBudget?: number;
  /** `--no-skips` */
  skips: boolean;
  quiet?: boolean;
}

export function define(command: Command): void {
  command
    .summary("run .shader_test files on the CPU")
    .description(
      "Run .shader_test files, in piglit's format, on the CPU. A test that needs what tepui lacks is skipped.",
    )
    .argument("<paths...>", "files, folders or globs; - for standard input")
    .option("-q, --quiet", "do not list the tests that pass")
    .option("--no-skips", "exit with 1 if any test is skipped")
    .option("--loop-budget <rounds>", "for the loops of one invocation; ten million by default", parseCount);
  addFormatFlag(command);
}

export async function run(paths: string[], flags: TestFlags): Promise<number> {
  const files = await findFiles(paths, {
    noun: "tests",
    hint: "a test's name ends in .shader_test",
    wants: (path) => /\.shader_test$/i.test(path),
  });
  const piped = files.some(({ path }) => path === STANDARD_INPUT) ? await readStandardInput() : new Uint8Array();
  const report = new Report(flags);
  const { green, red, yellow } = colorsOf(process.stdout);
  const labels = { pass: green("pass"), fail: red("fail"), skip: yellow("skip") };

  const tests = mapWithProgress(
    files.map(({ path }) => path),
    (path) => path,
    (file) => {
      const text = decodeSource(file === STANDARD_INPUT ? piped : readBytes(file));
      const { status, message, diagnostics } = runShaderTest(text, { name: file, loopBudget: flags.loopBudget });
      if (!report.isJson && !(flags.quiet && status === "pass")) {
        printResult(`${labels[status]} ${printable(message === "" ? file : `${file}: ${message}`)}\n`);
      }
      report.add({ ok: status === "pass" || (status === "skip" && flags.skips), diagnostics });
      return { file, status, message };
    },
  );
  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  return report.finish(`${count("pass")} passed, ${count("fail")} failed, ${count("skip")} skipped\n`, { tests });
}

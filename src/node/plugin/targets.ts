/** What an import's query can ask for. A new target is a row here, and a module in `modules.d.ts`. */
import type { Program } from "../../api/program.ts";
import type { Diagnostic } from "../../base/diagnostics.ts";
import type { Stage } from "../../lang/stages.ts";
import type { Job } from "./job.ts";
import { SAFELY_SMALL } from "./text.ts";

export interface TargetOutput {
  /** Those of the program, and then the target's own. */
  readonly diagnostics: readonly Diagnostic[];
  /** The module's exports, as JSON values. */
  readonly exports: Readonly<Record<string, unknown>>;
}

/** `stage` is that of the imported file; the program also has its partners. */
export type Target = (program: Program, stage: Stage, job: Job) => Promise<TargetOutput>;

async function wgsl(program: Program, stage: Stage, { minifies, settings }: Job): Promise<TargetOutput> {
  const { toWgsl } = await import("../../api/wgsl.ts");
  const { diagnostics, stages, layout } = toWgsl(program, { ...(minifies ? SAFELY_SMALL : {}), ...settings.wgsl });
  return { diagnostics, exports: { default: Reflect.get(stages, stage), stages, layout } };
}

async function reflect({ diagnostics, reflection }: Program): Promise<TargetOutput> {
  return { diagnostics, exports: { default: reflection } };
}

export const TARGETS: ReadonlyMap<string, Target> = new Map<string, Target>([
  ["wgsl", wgsl],
  ["reflect", reflect],
]);

export function targetModule({ exports }: TargetOutput): string {
  const lines = Object.entries(exports).map(([name, value]) => {
    const json = JSON.stringify(value);
    // In a literal, this key would set the prototype.
    const expression = json.includes('"__proto__":') ? `/* @__PURE__ */ JSON.parse(${JSON.stringify(json)})` : json;
    return `export ${name === "default" ? "default" : `const ${name} =`} ${expression};\n`;
  });
  return lines.join("");
}

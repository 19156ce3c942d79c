/** Real WebGL programs, each with the reflection that Chromium reported. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface ReportedVariable {
  readonly name: string;
  /** The GL name, such as FLOAT_VEC3. */
  readonly type: string;
  readonly size: number;
  /** This and the following are reported under WebGL 2 only; -1 outside a block. */
  readonly blockIndex?: number;
  readonly offset?: number;
  readonly arrayStride?: number;
  readonly matrixStride?: number;
  readonly rowMajor?: boolean;
}

export interface CorpusProgram {
  /** Such as three/background-2d. */
  readonly id: string;
  /** Without a suffix. */
  readonly file: string;
  readonly vertex: string;
  readonly fragment: string;
  readonly webgl: 1 | 2;
  readonly extensions: readonly string[];
  readonly transformFeedbackVaryings?: readonly string[];
  readonly attributes: readonly ReportedVariable[];
  readonly uniforms: readonly ReportedVariable[];
  readonly uniformBlocks?: readonly { readonly name: string; readonly dataSize: number }[];
}

export function readCorpus(folder: string): CorpusProgram[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".json"));
  return paths.sort().map((path) => {
    const id = path.slice(0, -".json".length).replaceAll("\\", "/");
    const file = join(folder, id);
    const read = (suffix: string): string => readFileSync(`${file}.${suffix}`, "utf8");
    const reported = JSON.parse(read("json")) as Omit<CorpusProgram, "id" | "file" | "vertex" | "fragment">;
    return { ...reported, id, file, vertex: read("vert"), fragment: read("frag") };
  });
}

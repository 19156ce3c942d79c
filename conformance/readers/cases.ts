/** Fragment shaders that draw green only when compiled correctly, given `uniform float one` = 1.0. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface SelfCheckingCase {
  readonly id: string;
  readonly file: string;
  readonly webgl: 1 | 2;
  readonly fragment: string;
  /** A partner that passes `casePositionAttribute` through. */
  readonly vertex: string;
}

export const casePositionAttribute = "position";

export function readCases(folder: string): SelfCheckingCase[] {
  const names = readdirSync(folder).filter((name) => name.endsWith(".frag"));
  return names.sort().map((name) => {
    const file = join(folder, name);
    const webgl = name.startsWith("es100-") ? 1 : 2;
    const storage = webgl === 1 ? "attribute" : "#version 300 es\nin";
    const vertex = `${storage} vec4 ${casePositionAttribute};\nvoid main() { gl_Position = ${casePositionAttribute}; }\n`;
    return { id: name, file, webgl, fragment: readFileSync(file, "utf8"), vertex };
  });
}

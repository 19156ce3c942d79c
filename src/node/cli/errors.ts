import type { Diagnostic } from "../../base/diagnostics.ts";
import { ProjectError } from "../project/errors.ts";

export const Exit = { success: 0, shaderFault: 1, wrongCall: 2, internalError: 70 } as const;

export { ProjectError as UsageError };

/** A wrong call that has places to show. */
export class ConfigError extends ProjectError {
  readonly faults: readonly Diagnostic[];

  constructor(faults: readonly Diagnostic[]) {
    super(faults.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("; "));
    this.faults = faults;
  }
}

const FLAGS_BY_OPTION = new Map([
  ["defines", "-D"],
  ["fixedUniforms", "--fix-uniform"],
  ["version", "--glsl-version"],
  ["spirvVersion", "--target-spv"],
]);

/** The library words a wrong option for a programmer; here it came from a flag. Any other error stays as it is. */
export function asUsage(error: unknown): unknown {
  const complaint = error instanceof TypeError && /^(?:\w+: )?options\.(\w+)(.*)/s.exec(error.message);
  if (!complaint) return error;
  const [, option, rest] = complaint;
  const flag = FLAGS_BY_OPTION.get(option);
  return new ProjectError(flag === undefined ? option + rest : flag + rest.replace(/^\./, " "));
}

export function withFlags<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw asUsage(error);
  }
}

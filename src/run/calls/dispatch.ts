import { ArgumentError, checkKeys, wholeNumber, wrongValue } from "../arguments.ts";
import { runDispatch } from "../pipeline/dispatch.ts";
import { RUN_KEYS, type Runnable, type RunOptions, type RunResult, runSession } from "./session.ts";

export interface DispatchOptions extends RunOptions {
  /** Work groups in x, or in up to three dimensions; 1 by default. */
  readonly groups?: number | readonly number[];
  /** Only for a shader with `local_size_variable`. */
  readonly groupSize?: number | readonly number[];
}

const MAX_GROUPS = 65535;
const MAX_GROUP_SIZE = 1024;

function threeDimensions(value: unknown, path: string, lowest: number, highest: number): number[] {
  const list = typeof value === "number" ? [value] : value;
  if (!Array.isArray(list) || list.length < 1 || list.length > 3) throw wrongValue(path, "one to three numbers", value);
  return [0, 1, 2].map((axis) => wholeNumber(list[axis] ?? 1, `${path}[${axis}]`, lowest, highest));
}

export function dispatchCall(program: Runnable, options: DispatchOptions): RunResult {
  checkKeys(options, "options", ["groups", "groupSize", ...RUN_KEYS]);
  const groups = threeDimensions(options.groups ?? 1, "groups", 0, MAX_GROUPS);
  const groupSize = threeDimensions(options.groupSize ?? 1, "groupSize", 1, MAX_GROUP_SIZE);
  wholeNumber(groupSize[0] * groupSize[1] * groupSize[2], "the product of groupSize", 1, MAX_GROUP_SIZE);
  return runSession(program, options, ({ stages: { compute }, bindings, setValues }) => {
    if (compute === undefined) throw new ArgumentError("the program has no compute stage");
    if ((options.groupSize !== undefined) !== (compute.inputLayout.local_size_variable === true)) {
      throw new ArgumentError("`groupSize` is needed exactly when the shader has `local_size_variable`");
    }
    setValues();
    runDispatch(compute, bindings, groups, groupSize);
  });
}

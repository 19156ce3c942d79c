/** Every code that `lint` reports. All are warnings. */
export const LINT_CODES = [
  "unset-read",
  "unused-variable",
  "missing-return",
  "unwritten-output",
  "nonuniform-derivative",
  "nonuniform-sample",
] as const;

export type LintCode = (typeof LINT_CODES)[number];

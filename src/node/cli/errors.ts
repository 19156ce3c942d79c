export const Exit = { success: 0, shaderFault: 1, wrongCall: 2, internalError: 70 } as const;

/** A wrong call, as opposed to a fault in a shader. Its message is all that the user sees. */
export class UsageError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

/** "permission denied", from Node's "EACCES: permission denied, open 'x'". */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

/** Runs a file operation, and words its failure as "cannot read a.vert: permission denied". */
export function attempt<Result>(action: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    throw error instanceof UsageError ? error : new UsageError(`cannot ${action}: ${reasonOf(error)}`);
  }
}

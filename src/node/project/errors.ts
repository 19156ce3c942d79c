/** A fault in how tepui was called or set up, as opposed to one in a shader. Its message is all that the user sees. */
export class ProjectError extends Error {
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
    throw error instanceof ProjectError ? error : new ProjectError(`cannot ${action}: ${reasonOf(error)}`);
  }
}

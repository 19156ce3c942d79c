interface Waiting<Input, Output> {
  readonly input: Input;
  readonly resolve: (output: Output) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Turns a function of many inputs into a function of one. Calls made in the same turn of the event loop are served
 * together, so that a checker that is slow to start is started once for all of them.
 */
export function batched<Input, Output>(runAll: (inputs: Input[]) => Output[]): (input: Input) => Promise<Output> {
  const queue: Waiting<Input, Output>[] = [];

  function flush(): void {
    const batch = queue.splice(0);
    try {
      const outputs = runAll(batch.map((waiting) => waiting.input));
      for (const [index, waiting] of batch.entries()) {
        const output = outputs[index];
        if (output === undefined) waiting.reject(new Error("the checker gave no answer"));
        else waiting.resolve(output);
      }
    } catch (error) {
      for (const waiting of batch) waiting.reject(error);
    }
  }

  return (input) =>
    new Promise((resolve, reject) => {
      if (queue.length === 0) setImmediate(flush);
      queue.push({ input, resolve, reject });
    });
}

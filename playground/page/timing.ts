/** Calls `task` once the calls have paused for so long. */
export function debounced(milliseconds: number, task: () => void): () => void {
  let timer: number | undefined;
  return () => {
    window.clearTimeout(timer);
    timer = window.setTimeout(task, milliseconds);
  };
}

/** Runs `task` one at a time. Any number of calls while it runs make it run once more, and `isStale` say so. */
export function coalesced(task: (isStale: () => boolean) => Promise<void>): () => void {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await task(() => isWanted);
      }
    } finally {
      isRunning = false;
    }
  };
}

import type { Located } from "../base/sources.ts";

export type Owner = Located & { readonly name: string };

/** A row of numbered places, such as locations or bindings. Every claim comes before any allocation. */
export class Slots {
  /** In order of `first`. */
  private readonly runs: { readonly first: number; end: number; readonly owner: Owner | undefined }[] = [];

  /** Takes places that the author chose, and gives whoever had one of them already. */
  claim(first: number, count: number, owner: Owner): Owner | undefined {
    const end = first + count;
    const rival = this.runs.find((run) => run.first < end && first < run.end)?.owner;
    const next = this.runs.findIndex((run) => run.first > first);
    this.runs.splice(next < 0 ? this.runs.length : next, 0, { first, end, owner });
    return rival;
  }

  /** Takes the lowest `count` consecutive places that are free. */
  allocate(count: number): number {
    const { runs } = this;
    let first = 0;
    let next = 0;
    for (; next < runs.length && runs[next].first < first + count; next++) first = Math.max(first, runs[next].end);
    if (runs[next - 1]?.end === first) runs[next - 1].end += count;
    else runs.splice(next, 0, { first, end: first + count, owner: undefined });
    return first;
  }
}

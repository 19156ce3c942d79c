/** Edits between two words, where swapping two neighbours counts as one. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const replaced = last[column - 1] + (a[row - 1] === b[column - 1] ? 0 : 1);
      let best = Math.min(replaced, last[column] + 1, current[column - 1] + 1);
      if (row > 1 && column > 1 && a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1]) {
        best = Math.min(best, beforeLast[column - 2] + 1);
      }
      current.push(best);
    }
    beforeLast = last;
    last = current;
  }
  return last[b.length];
}

const LONGEST_WORD = 64;
const MOST_COMPARISONS = 2000;

/** A "did you mean" hint naming the candidate nearest to a misspelt word, if any is near. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let bound = Math.min(3, Math.floor(word.length / 3));
  let nearest: string | undefined;
  let comparisons = 0;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) > bound) continue;
    if (++comparisons > MOST_COMPARISONS) break;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance > bound) continue;
    nearest = candidate;
    bound = distance - 1;
  }
  return nearest && `did you mean \`${nearest}\`?`;
}

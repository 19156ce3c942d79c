/** Remembers what a checker said about an input. Nothing that our compiler says is ever cached. */
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../environment.ts";

export class VerdictCache<Verdict> {
  private readonly verdicts = new Map<string, Verdict>();
  private readonly file: string | undefined;

  /** `identity` is all else that a verdict hangs on, such as the checker's version. Without one, nothing is stored. */
  constructor(checker: string, identity: string | undefined) {
    if (identity === undefined) return;
    this.file = join(cacheFolder, "verdicts", `${checker}-${digest(identity).slice(0, 12)}.jsonl`);
    mkdirSync(dirname(this.file), { recursive: true });
    if (!existsSync(this.file)) return;
    for (const line of readFileSync(this.file, "utf8").split("\n")) this.load(line);
  }

  async through(input: string, judge: () => Verdict | Promise<Verdict>): Promise<Verdict> {
    const key = digest(input);
    const known = this.verdicts.get(key);
    if (known !== undefined) return known;
    const verdict = await judge();
    this.verdicts.set(key, verdict);
    if (this.file !== undefined) appendFileSync(this.file, `${JSON.stringify([key, verdict])}\n`);
    return verdict;
  }

  private load(line: string): void {
    try {
      const [key, verdict] = JSON.parse(line) as [string, Verdict];
      this.verdicts.set(key, verdict);
    } catch {
      // An interrupted run may leave half a line; that input is simply judged again.
    }
  }
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { builtInOverloads } from "../../lang/builtins/functions.ts";

/** Letters that GLSL text has most of anyway come first, since they compress best. */
const FIRST = "eoatirnlcvmsfxpudgyzhwbkjqMCPSTFLDRIVNABEGHOUWXYZJKQ";
const LATER = `${FIRST}0123456789`;

function nameAt(rank: number): string {
  let name = FIRST[rank % FIRST.length];
  for (let rest = Math.floor(rank / FIRST.length); rest > 0; rest = Math.floor((rest - 1) / LATER.length)) {
    name += LATER[(rest - 1) % LATER.length];
  }
  return name;
}

/** The names that are free, shortest first. */
export class ShortNames {
  static readonly singleLetters = FIRST.length;
  private readonly reserved: ReadonlySet<string>;
  private readonly names: string[] = [];
  private nextRank = 0;

  constructor(reserved: ReadonlySet<string>) {
    this.reserved = reserved;
  }

  at(position: number): string {
    while (this.names.length <= position) {
      const name = nameAt(this.nextRank++);
      const isTaken =
        this.reserved.has(name) || KEYWORDS.has(name) || (name.length > 2 && builtInOverloads(name).length > 0);
      if (!isTaken) this.names.push(name);
    }
    return this.names[position];
  }
}

import type { Analysis } from "../../api/analysis.ts";
import type { Location } from "../../base/sources.ts";
import type { Position, Reference, Renaming } from "../../service/editor/results.ts";
import type { FileViews } from "./views.ts";
import type { Workspace } from "./workspace.ts";

type Start = readonly [analysis: Analysis, at: Position];

function distinct<Place extends Location>(locations: readonly Place[]): Place[] {
  return [...new Map(locations.map((each) => [`${each.line}:${each.column} ${each.file}`, each])).values()];
}

/** A built-in has no declaration, and is sought only where it was asked for. */
function includersOf(workspace: Workspace, found: readonly Reference[]): string[] {
  if (!found.some(({ isDeclaration }) => isDeclaration)) return [];
  const holders = new Set(found.map(({ file }) => file));
  const shaders = [...holders].filter((path) => workspace.kindOf(path) !== "script");
  return shaders.length === 0 ? [] : workspace.likelyIncluders(shaders, ["shader", "script"]);
}

/** Follows one name through the workspace: to whatever includes a file that has it, until nothing is added. */
export class Search {
  readonly name: string;
  private readonly files = new Map<string, FileViews>();
  /** A template that `${…}` puts into others is asked about in each of them. */
  private readonly starts: Start[];

  constructor(name: string, start: Start, own: FileViews) {
    this.name = name;
    this.starts = [start];
    this.files.set(own.path, own);
  }

  /** Gives the references, once no further file or template has any. */
  widen(workspace: Workspace, viewsOf: (path: string) => FileViews): Reference[] {
    const { files, starts } = this;
    for (;;) {
      const size = files.size + starts.length;
      const found = this.references();
      for (const path of includersOf(workspace, found)) {
        if (!files.has(path)) files.set(path, viewsOf(path));
      }
      for (const location of found) this.addCopies(location);
      if (size === files.size + starts.length) return found;
    }
  }

  private addCopies(location: Location): void {
    for (const [analysis, at] of this.files.get(location.file)?.copiesOf(location, this.name) ?? []) {
      const isKnown = this.starts.some(([known, { file }]) => known === analysis && file === at.file);
      if (!isKnown) this.starts.push([analysis, at]);
    }
  }

  private analyses(): Analysis[] {
    return [...this.files.values()].flatMap(({ views }) => views.map(({ analysis }) => analysis));
  }

  /** Each once, in the files that the author wrote. */
  private written<Place extends Location>(locations: readonly Place[]): Place[] {
    const fileOf = ({ file }: Location): FileViews | undefined => this.files.get(file.replace(/#\d+$/, ""));
    return distinct(locations.map((location) => fileOf(location)?.written(location) ?? location));
  }

  private references(): Reference[] {
    const others = this.analyses();
    return this.written(this.starts.flatMap(([analysis, at]) => analysis.references(at, others)));
  }

  rename(newName: string | undefined): Renaming {
    const others = this.analyses();
    const lists: Location[][] = [];
    for (const [analysis, at] of this.starts) {
      const renaming = analysis.rename(at, newName, others);
      if (!renaming.ok) return renaming;
      lists.push(renaming.locations);
    }
    return { ok: true, locations: this.written(lists.flat()) };
  }
}

import { basename } from "node:path";
import type { Analysis } from "../../api/analysis.ts";
import type { Location } from "../../base/sources.ts";
import type { Position, Reference, Renaming, ShaderSymbol } from "../../service/editor/results.ts";
import type { Checks } from "./checks.ts";
import { FileViews, linesOf, offsetIn } from "./views.ts";
import { hasChangedOnDisk, type Workspace } from "./workspace.ts";

/** The service's answers over a whole workspace, in the files that the author wrote. */

type Start = readonly [analysis: Analysis, at: Position];

/** All that must be searched for one name. */
interface Search {
  readonly name: string;
  /** A template that `${…}` puts into others is asked about in each of them. */
  readonly starts: readonly Start[];
  readonly others: readonly Analysis[];
  written<Place extends Location>(location: Place): Place;
}

function distinct<Place extends Location>(locations: readonly Place[]): Place[] {
  return [...new Map(locations.map((each) => [`${each.line}:${each.column} ${each.file}`, each])).values()];
}

export class Queries {
  private readonly cache = new Map<string, FileViews>();
  private readonly workspace: Workspace;
  private readonly checks: Checks;

  constructor(workspace: Workspace, checks: Checks) {
    this.workspace = workspace;
    this.checks = checks;
  }

  forget(): void {
    this.cache.clear();
  }

  private viewsOf(path: string): FileViews {
    const known = this.cache.get(path);
    if (known !== undefined && !hasChangedOnDisk(known.reads)) return known;
    const views = new FileViews(this.workspace, path);
    this.cache.set(path, views);
    return views;
  }

  private surroundingsOf(path: string): FileViews | undefined {
    const kind = this.workspace.kindOf(path);
    if (kind === "config" || kind === "other") return undefined;
    return this.viewsOf(kind === "shader" ? (this.checks.hostOf(path) ?? path) : path);
  }

  /** `undefined` outside any shader. */
  ask<Answer>(
    at: Position,
    question: (analysis: Analysis, at: Position, file: FileViews) => Answer,
  ): Answer | undefined {
    const file = this.surroundingsOf(at.file);
    const found = file?.find(at);
    return file && found && question(...found, file);
  }

  symbols(path: string): ShaderSymbol[] {
    const file = this.surroundingsOf(path);
    if (file === undefined) return [];
    if (file.lines === undefined) return file.views[0]?.analysis.symbols(path) ?? [];
    const written = (symbol: ShaderSymbol): ShaderSymbol => ({
      ...symbol,
      location: file.written(symbol.location),
      extent: file.written(symbol.extent),
      children: symbol.children.map(written),
    });
    const all = file.views.flatMap(({ analysis, templates }) =>
      templates.flatMap(({ name }) => analysis.symbols(name)),
    );
    return [...new Map(all.map(written).map((symbol) => [JSON.stringify(symbol.location), symbol])).values()];
  }

  textAt({ file, line, column, endLine, endColumn }: Location): string {
    const text = this.workspace.project.read(file) ?? "";
    const lines = this.workspace.documentAt(file) ?? linesOf(text);
    return text.slice(offsetIn(lines, line, column), offsetIn(lines, endLine, endColumn));
  }

  /** Widens the search to whatever includes a file in which the name has been found, until nothing is added. */
  private search(analysis: Analysis, at: Position, own: FileViews): Search | undefined {
    const cursor = analysis.hover(at)?.location;
    if (cursor === undefined) return undefined;
    const name = this.textAt(own.written(cursor));
    const files = new Map([[own.path, own]]);
    const starts: Start[] = [[analysis, at]];
    const written = <Place extends Location>(location: Place): Place =>
      files.get(location.file.replace(/#\d+$/, ""))?.written(location) ?? location;
    const others = (): Analysis[] => [...files.values()].flatMap(({ views }) => views.map((view) => view.analysis));
    for (let size = -1; size !== files.size + starts.length; ) {
      size = files.size + starts.length;
      const found = distinct(starts.flatMap(([each, start]) => each.references(start, others())).map(written));
      const declaring = new Set(found.filter(({ isDeclaration }) => isDeclaration).map(({ file }) => file));
      const holders = declaring.size === 0 ? [] : [...new Set(found.map(({ file }) => file))];
      const shaders = holders.filter((path) => this.workspace.kindOf(path) !== "script");
      for (const path of shaders.length === 0 ? [] : this.workspace.likelyIncluders(shaders, ["shader", "script"])) {
        if (!files.has(path)) files.set(path, this.viewsOf(path));
      }
      for (const [each, start] of found.flatMap(
        (location) => files.get(location.file)?.copiesOf(location, name) ?? [],
      )) {
        const isKnown = starts.some(([known, { file }]) => known === each && file === start.file);
        if (!isKnown) starts.push([each, start]);
      }
    }
    return { name, starts, others: others(), written };
  }

  references(position: Position): Reference[] {
    const search = this.ask(position, (analysis, at, file) => this.search(analysis, at, file));
    if (search === undefined) return [];
    return distinct(
      search.starts.flatMap(([analysis, at]) => analysis.references(at, search.others)).map(search.written),
    );
  }

  private whyNotEdited(location: Location, name: string): string | undefined {
    const { workspace } = this;
    const { file } = location;
    if (!workspace.isOwn(file)) return `\`${name}\` is also in ${basename(file)}, which is not the project's own`;
    const pragmas = workspace.project.read(file)?.match(/#[ \t]*pragma[ \t]+glslify.*/g) ?? [];
    const isImported = pragmas.some((pragma) => pragma.match(/\w+/g)?.includes(name));
    if (isImported || this.textAt(location) !== name) return `an import or a \`\${…}\` gives \`${name}\` its name`;
    return undefined;
  }

  /** `undefined` outside any shader. */
  rename(position: Position, newName?: string): Renaming | undefined {
    return this.ask(position, (analysis, at, file): Renaming => {
      const search = this.search(analysis, at, file);
      if (search === undefined) return { ok: false, reason: "there is no declared name here" };
      const locations: Location[] = [];
      for (const [each, start] of search.starts) {
        const renaming = each.rename(start, newName, search.others);
        if (!renaming.ok) return renaming;
        for (const location of renaming.locations) locations.push(search.written(location));
      }
      const edits = distinct(locations);
      const reason = edits.map((location) => this.whyNotEdited(location, search.name)).find(Boolean);
      return reason === undefined ? { ok: true, locations: edits } : { ok: false, reason };
    });
  }
}

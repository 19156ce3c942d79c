import { basename } from "node:path";
import type { Analysis } from "../../api/analysis.ts";
import type { Location } from "../../base/sources.ts";
import type { Position, Reference, Renaming, ShaderSymbol } from "../../service/editor/results.ts";
import type { Checks } from "./checks.ts";
import { Search } from "./search.ts";
import { FileViews, linesOf, offsetIn } from "./views.ts";
import { hasChangedOnDisk, type Workspace } from "./workspace.ts";

/** The service's answers over a whole workspace, in the files that the author wrote. */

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

  private textAt({ file, line, column, endLine, endColumn }: Location): string {
    const text = this.workspace.project.read(file) ?? "";
    const lines = this.workspace.documentAt(file) ?? linesOf(text);
    return text.slice(offsetIn(lines, line, column), offsetIn(lines, endLine, endColumn));
  }

  /** `undefined` unless the position is on a name that means something. */
  private search(analysis: Analysis, at: Position, own: FileViews): [Search, Reference[]] | undefined {
    const cursor = analysis.hover(at)?.location;
    if (cursor === undefined) return undefined;
    const search = new Search(this.textAt(own.written(cursor)), [analysis, at], own);
    return [search, search.widen(this.workspace, (path) => this.viewsOf(path))];
  }

  references(position: Position): Reference[] {
    const [, found = []] = this.ask(position, (analysis, at, file) => this.search(analysis, at, file)) ?? [];
    return found;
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
      const [search] = this.search(analysis, at, file) ?? [];
      if (search === undefined) return { ok: false, reason: "there is no declared name here" };
      const renaming = search.rename(newName);
      if (!renaming.ok) return renaming;
      const reason = renaming.locations.map((location) => this.whyNotEdited(location, search.name)).find(Boolean);
      return reason === undefined ? renaming : { ok: false, reason };
    });
  }
}

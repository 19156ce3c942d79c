import type { SourceFile } from "../../base/sources.ts";
import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { endOf } from "../../front/tokens/tokenize.ts";
import { arrayType, type Type } from "../../lang/types.ts";
import { createEntity, type Entity } from "./entities.ts";
import { type CodeToken, openAfter, ownerOfField } from "./file-tokens.ts";
import type { Place } from "./places.ts";
import type { SymbolKind } from "./results.ts";
import type { ShaderIndex } from "./shader-index.ts";

/**
 * Declarations that the compiler did not read, in an inactive group or a broken statement, found by their shape: a type
 * and then a name. That is good enough to suggest and to describe, but not to rename by.
 */

export interface UnreadDeclaration {
  readonly entity: Entity;
  readonly start: number;
  /** The bracket that it stands in; `null` for a global. */
  readonly scope: CodeToken | null;
}

/** A declaration up to its first name. */
interface Head {
  readonly text: string;
  readonly type: Type;
  readonly opener: CodeToken | null;
}

/** The type that a token names, as a keyword or a struct. */
export function typeNamedBy(index: ShaderIndex, token: CodeToken | null): Type | undefined {
  if (token?.kind !== "name") return undefined;
  for (const { meaning } of index.declarations.named(token.text)) {
    if (meaning.kind === "type") return meaning.type;
  }
  const keyword = KEYWORDS.get(token.text);
  return keyword?.type && index.dialect.offers(keyword.requirement) ? keyword.type : undefined;
}

function headEndingAt(index: ShaderIndex, last: CodeToken): Head | undefined {
  const type = typeNamedBy(index, last);
  if (type === undefined) return undefined;
  let text = last.text;
  for (let word = last.previous; word !== null && KEYWORDS.get(word.text)?.kind === "qualifier"; word = word.previous) {
    text = `${word.text} ${text}`;
  }
  return { text, type, opener: last.opener };
}

/** The parameters or the array size that start at `code[from]`, on one line. */
function bracketText(file: SourceFile, code: readonly CodeToken[], from: number): string {
  const open = code[from];
  if (open?.text !== "(" && open?.text !== "[") return "";
  let last = from;
  while (code[last + 1]?.opener === open && !/^[{;]$/.test(code[last + 1].text)) last++;
  const text = file.text.slice(open.start, endOf(code[last]));
  return text.replace(/\/\/.*/g, "").replace(/\s+/g, " ");
}

function createUnread(file: SourceFile, name: CodeToken, head: Head, brackets: string): UnreadDeclaration {
  const kind: SymbolKind = brackets.startsWith("(") ? "function" : "variable";
  // Its length is never asked for.
  const type = brackets.startsWith("[") ? arrayType(head.type, 1) : head.type;
  const code = `${head.text} ${name.text}${brackets}`;
  const entity = createEntity(name.text, { kind: "unread", symbolKind: kind, code, type }, [
    { file, offset: name.start },
  ]);
  // A function stands in braces only because those before it are not yet closed.
  return { entity, start: name.start, scope: kind === "function" ? null : name.opener };
}

export function findUnread(index: ShaderIndex, file: SourceFile): UnreadDeclaration[] {
  const code = index.tokensOf(file).code.filter(({ directive }) => directive === null);
  const found: UnreadDeclaration[] = [];
  let head: Head | undefined;
  for (const [position, token] of code.entries()) {
    const { kind, text, previous, opener, start } = token;
    if (text === ";") head = undefined;
    const mayBeDeclared = kind === "name" && previous !== null && (previous.kind === "name" || previous.text === ",");
    if (!mayBeDeclared || typeNamedBy(index, token) !== undefined) continue;
    const own = headEndingAt(index, previous);
    const goesOn = previous.text === "," && head?.opener === opener && opener?.text !== "(";
    head = own ?? head;
    if (head === undefined || (own === undefined && !goesOn)) continue;
    if (index.recordedAt({ file, offset: start }).length > 0 || ownerOfField(token) !== undefined) continue;
    found.push(createUnread(file, token, head, bracketText(file, code, position + 1)));
  }
  return found;
}

/** The brackets around a place, with the parentheses of each function or loop whose body it is in. */
function scopesAt(index: ShaderIndex, { file, offset }: Place): Set<CodeToken | null> {
  const scopes = new Set<CodeToken | null>([null]);
  for (let open = openAfter(index.tokensOf(file).before(offset)); open !== null; open = open.opener) {
    scopes.add(open);
    if (open.text === "{" && open.previous?.text === ")") scopes.add(open.previous.opener);
  }
  return scopes;
}

/** Those of a place's own file that are in scope there, the latest first. */
export function unreadAt(index: ShaderIndex, place: Place): Entity[] {
  const scopes = scopesAt(index, place);
  const visible = index.unreadIn(place.file).filter(({ start, scope }) => start <= place.offset && scopes.has(scope));
  return visible.map(({ entity }) => entity).reverse();
}

export function unreadNamed(index: ShaderIndex, file: SourceFile, token: CodeToken): Entity | undefined {
  if (token.previous?.text === ".") return undefined;
  return unreadAt(index, { file, offset: token.start }).find(({ name }) => name === token.text);
}

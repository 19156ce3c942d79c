import { NOWHERE } from "../../../base/sources.ts";
import { KEYWORDS } from "../../../front/glsl/keywords.ts";
import { builtInOverloads } from "../../../lang/builtins/functions.ts";
import { Flag } from "../../../lang/qualifiers.ts";
import { hasFields, innermost, type Type } from "../../../lang/types.ts";
import type { Statement, Variable } from "../../../tree/nodes.ts";
import { visitStatements } from "../../../tree/visit.ts";
import { overloadIn } from "./built-ins.ts";
import { change, declaredVariables, type Translation } from "./context.ts";

/** glslang has these built in, whether or not their extensions are on. */
const GLSLANG_NAMES =
  /^(VULKAN|average|averageRounded|addSaturate|subtractSaturate|absoluteDifference|countLeadingZeros|countTrailingZeros|nonuniformEXT)$/;

/** What a name names. A field of a struct, or of a block with an instance name, hides nothing. */
export type NameRole = "variable" | "function" | "field";

/** Finds new names for those that the target has taken. All the stages of a program share one, so that they agree. */
export class Renamer {
  readonly renamed = new Map<string, string>();
  private readonly translations: readonly Translation[];
  private readonly taken = new Set<string>();
  /** The built-in functions that the output calls, but the source did not. */
  private readonly newCalls = new Set<string>();

  constructor(translations: readonly Translation[]) {
    this.translations = translations;
    for (const translation of translations) this.survey(translation);
  }

  private takeNamesOf(type: Type): void {
    const inner = innermost(type);
    if (!hasFields(inner) || this.taken.has(`struct ${inner.name} ${inner.size}`)) return;
    this.taken.add(`struct ${inner.name} ${inner.size}`).add(inner.name);
    for (const field of inner.fields) {
      this.taken.add(field.name);
      this.takeNamesOf(field.type);
    }
  }

  private survey(translation: Translation): void {
    const { module } = translation;
    for (const { name } of module.functions) this.taken.add(name);
    for (const { name, type } of declaredVariables(module)) {
      this.taken.add(name);
      this.takeNamesOf(type);
    }
    visitStatements(module.statements, {
      enterStatement: (statement) => {
        if (statement.kind === "declaration" && statement.struct !== null) this.takeNamesOf(statement.struct);
      },
      enterExpression: (node) => {
        if (node.kind !== "builtin") return;
        const { name } =
          overloadIn(translation, node.ref, false) ?? overloadIn(translation, node.ref, true) ?? node.ref;
        if (name !== node.ref.name || node.start === NOWHERE) this.newCalls.add(name);
      },
    });
  }

  private clashes({ extended, source }: Translation, name: string, role: NameRole): boolean {
    const keyword = KEYWORDS.get(name);
    if (keyword !== undefined && (extended.offers(keyword.requirement) || extended.offers(keyword.reserved)))
      return true;
    if (/\W/.test(name) || (extended.webgl && /^_?webgl_|__/.test(name))) return true;
    if (extended.vulkan && !source.vulkan && GLSLANG_NAMES.test(name) && (role === "function" || name === "VULKAN"))
      return true;
    if (role === "function") return builtInOverloads(name).some(({ requirement }) => extended.offers(requirement));
    return role === "variable" && this.newCalls.has(name);
  }

  /** A name like `wanted` that nothing has. */
  fresh(wanted: string): string {
    const stem = wanted
      .replace(/^_?webgl_/, "webgl")
      .replace(/[\W_]+/g, "_")
      .replace(/_$/, "");
    let name = /\W/.test(wanted) ? stem : `${stem}_`;
    for (let number = 2; this.taken.has(name); number++) name = `${stem}_${number}`;
    this.taken.add(name);
    return name;
  }

  name(name: string, role: NameRole): string {
    if (name.startsWith("gl_") || !this.translations.some((each) => this.clashes(each, name, role))) return name;
    const other = this.renamed.get(name) ?? this.fresh(name);
    this.renamed.set(name, other);
    return other;
  }
}

function renameShadowing(outer: readonly Variable[], body: readonly Statement[], renamer: Renamer): void {
  for (const statement of body) {
    for (const { variable } of statement.kind === "declaration" ? statement.declarators : []) {
      if (outer.some(({ name }) => name === variable.name)) change(variable, { name: renamer.fresh(variable.name) });
    }
  }
}

/** In old versions, a body may declare the name of its function's parameter or of its loop's variable again. */
function separateScopes({ module }: Translation, renamer: Renamer): void {
  visitStatements(module.statements, {
    enterStatement(statement) {
      if (statement.kind === "function")
        renameShadowing(statement.function.parameters, statement.function.body ?? [], renamer);
      if (statement.kind !== "for") return;
      const counters = statement.initializer.flatMap((each) => (each.kind === "declaration" ? each.declarators : []));
      renameShadowing(
        counters.map(({ variable }) => variable),
        statement.body,
        renamer,
      );
    },
  });
}

/** Renames variables and functions. Types and fields were renamed as the tree was copied. */
export function renameDeclarations(translation: Translation, renamer: Renamer): void {
  const { module, source } = translation;
  const variables = declaredVariables(module);
  for (const variable of variables) {
    const isUnnamedParameter = variable.storage === "parameter" && variable.name === "";
    if (isUnnamedParameter) change(variable, { name: renamer.fresh("unused") });
    else if ((variable.flags & Flag.BuiltIn) === 0) change(variable, { name: renamer.name(variable.name, "variable") });
  }
  // GLSL 1.10 keeps the names of functions apart from those of variables.
  const hidden = new Set(source.version.number === 110 ? [...variables].map(({ name }) => name) : []);
  const overloadNames = new Map<string, string>();
  for (const each of module.functions.filter(({ name }) => name !== "main")) {
    const name =
      overloadNames.get(each.name) ??
      (hidden.has(each.name) ? renamer.fresh(each.name) : renamer.name(each.name, "function"));
    overloadNames.set(each.name, name);
    change(each, { name });
  }
  separateScopes(translation, renamer);
}

import { type Diagnostic, Halt, Reporter } from "../../../base/diagnostics.ts";
import { type Located, NOWHERE, SourceTable } from "../../../base/sources.ts";
import { parseShader } from "../../../front/glsl/shader.ts";
import { Preprocessor } from "../../../front/preprocess/preprocessor.ts";
import { versionText } from "../../../lang/dialect.ts";
import { VOID } from "../../../lang/types.ts";
import { statementOf, UNWRITTEN } from "../../../ssa/raise/trees.ts";
import { createLiteral } from "../../../tree/create.ts";
import type { Module, Statement } from "../../../tree/nodes.ts";
import { visitStatements } from "../../../tree/visit.ts";
import { printModule } from "../module.ts";
import type { Translation } from "./context.ts";
import { fullPrecision } from "./copy.ts";

/**
 * Prints a translated tree, and compiles that text as the target. So the front end, which knows every rule of every
 * version, has the last word. A comment before each statement leads its errors back to the source.
 */

const MARK = /^\s*\/\/@(\d+)/;
const MOST_REFUSALS = 20;

/** A statement that prints as these lines. Its semicolon ends up in a comment. */
function verbatim(lines: string): Statement {
  return statementOf(createLiteral(VOID, [], lines, UNWRITTEN));
}

function polyfillLines(translation: Translation): string[] {
  const { polyfills, bare } = translation;
  if (polyfills.size === 0 || !bare.es) return [...polyfills];
  const precision = fullPrecision(translation);
  // The shader goes on with the defaults that it expects.
  const restored = bare.stage === "fragment" ? ["precision mediump int;"] : [];
  return [`precision ${precision} float;`, `precision ${precision} int;`, ...polyfills, ...restored];
}

export class Recompiler {
  readonly translation: Translation;
  private readonly isLibrary: boolean;
  private readonly places: Located[] = [];
  /** All that follows the `#extension` directives. */
  private readonly body: string;

  constructor(translation: Translation, isLibrary: boolean) {
    const { module, bare } = translation;
    this.translation = translation;
    this.isLibrary = isLibrary;
    this.markStatements();
    const lines = polyfillLines(translation);
    if (lines.length > 0) module.statements.unshift(verbatim(`${lines.join("\n")} //`));
    const text = printModule({ ...module, dialect: bare });
    this.body = text.slice(text.indexOf("\n") + 1);
  }

  private mark(place: Located): Statement {
    return verbatim(`//@${this.places.push(place) - 1}`);
  }

  private markStatements(): void {
    const { translation } = this;
    const inHeaders = new Set<Statement>();
    visitStatements(translation.module.statements, {
      enterStatement: (statement, cursor) => {
        if (statement.kind === "for") for (const each of statement.initializer) inHeaders.add(each);
        const declared =
          "function" in statement
            ? statement.function
            : statement.kind === "declaration"
              ? statement.declarators[0]?.variable
              : undefined;
        const place = declared ?? translation.locate(statement, cursor.function);
        if (!inHeaders.has(statement) && place.start !== NOWHERE) cursor.insertBefore(this.mark(place));
      },
      leaveStatement: (statement, cursor) => {
        // These conditions are printed after a body.
        if (statement.kind === "do" && statement.condition !== null) {
          statement.body.push(this.mark(translation.locate(statement.condition, cursor.function)));
        }
        for (const [index, { condition }] of statement.kind === "if" ? statement.branches.slice(1).entries() : []) {
          if (statement.kind === "if")
            statement.branches[index].body.push(this.mark(translation.locate(condition, cursor.function)));
        }
      },
    });
  }

  private text(extensions: readonly string[]): string {
    const directives = extensions.map((name) => `#extension GL_${name} : require\n`);
    return `#version ${versionText(this.translation.bare.version)}\n${directives.join("")}${this.body}`;
  }

  private compileWith(extensions: readonly string[]): { module: Module | null; errors: Diagnostic[] } {
    const { stage, env, device } = this.translation.bare;
    const reporter = new Reporter(new SourceTable());
    const file = reporter.sources.addFile(stage, this.text(extensions));
    let module: Module | null = null;
    try {
      module = parseShader(
        new Preprocessor(file, reporter, { stage, env, device, definitions: "", include: undefined }),
        this.isLibrary,
      );
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
    }
    const errors = reporter.diagnostics.filter(({ severity }) => severity === "error");
    return { module: errors.length === 0 ? module : null, errors };
  }

  /** With as few extensions as will do. Gives `null`, after reporting why, if the target refuses the shader. */
  compile(): Module | null {
    let extensions = this.translation.extensions;
    const plain = this.compileWith([]);
    if (plain.module !== null) return plain.module;
    let best = extensions.length === 0 ? plain : this.compileWith(extensions);
    for (const error of best.errors.slice(0, MOST_REFUSALS)) this.blame(error, this.text(extensions));
    // The source's own come first, and so are the last to go.
    for (const extension of best.module === null ? [] : [...extensions].reverse()) {
      const fewer = extensions.filter((each) => each !== extension);
      const attempt = fewer.length === 0 ? plain : this.compileWith(fewer);
      if (attempt.module === null) continue;
      extensions = fewer;
      best = attempt;
    }
    return best.module;
  }

  /** Reports an error in `text`, which this made, at the statement of the source that it came from. */
  blame({ line, message }: Diagnostic, text: string): void {
    const { translation } = this;
    const marks = text.split("\n", line).flatMap((each) => MARK.exec(each)?.[1] ?? []);
    translation.refuse(this.places[Number(marks.at(-1))] ?? translation.locate(UNWRITTEN, null), message);
  }
}

import type { NoteInput, Reporter } from "../../base/diagnostics.ts";
import { MAX_CONSTANT_SIZE } from "../../base/limits.ts";
import type { Located, Span } from "../../base/sources.ts";
import type { Dialect } from "../../lang/dialect.ts";
import { explainRequirement } from "../../lang/explain.ts";
import { Flag } from "../../lang/qualifiers.ts";
import type { Requirement } from "../../lang/requirements.ts";
import { Trait, type Type, typeName } from "../../lang/types.ts";
import { createError, createModule, createReference } from "../../tree/create.ts";
import type { Expression, Module, UserFunction, Variable } from "../../tree/nodes.ts";
import { Scopes } from "./scopes.ts";

/** What the typing rules share while one shader is read. */
export class Checker {
  readonly reporter: Reporter;
  readonly dialect: Dialect;
  readonly module: Module;
  readonly scopes = new Scopes();
  /** The function whose body is being read. */
  function: UserFunction | null = null;
  /** Whether WebGL's limits on loops and indexing in GLSL ES 1.00 apply. */
  readonly restrictsLoops: boolean;
  /** Under those limits, the indices of the enclosing loops. */
  readonly loopIndices: Variable[] = [];
  /** References made while their array had no size, to be corrected once it has one. */
  readonly unsizedReferences: Expression[] = [];
  /** The flags of all variables and fields, so that a rule about a rare one can be skipped. */
  flagsSeen = 0;
  /** Those that discard, call a subroutine, or call a built-in that has no result. */
  readonly functionsWithEffects = new Set<UserFunction | null>();
  private constantSize = 0;

  constructor(reporter: Reporter, dialect: Dialect) {
    this.reporter = reporter;
    this.dialect = dialect;
    this.module = createModule(dialect, reporter.sources);
    this.restrictsLoops = dialect.webgl && dialect.version.number === 100;
  }

  locate(span: Span): Located {
    return { sources: this.reporter.sources, start: span.start, end: span.end };
  }

  error(code: string, span: Span, message: string, ...notes: NoteInput[]): void {
    this.reporter.error(code, span, message, ...notes);
  }

  /** Reports a mistake, and gives the expression that keeps it from being reported again. */
  poison(code: string, span: Span, message: string, ...notes: NoteInput[]): Expression {
    this.reporter.error(code, span, message, ...notes);
    return createError(span.start, span.end);
  }

  /** Reports it if the dialect lacks `what`, or has it only through an extension that is set to `warn`. */
  require(requirement: Requirement, span: Span, what: string, hint?: string): boolean {
    const { dialect } = this;
    if (!dialect.offers(requirement)) {
      this.error("unavailable", span, `${what} ${explainRequirement(requirement, dialect)}`, hint);
      return false;
    }
    const extension = dialect.warns ? dialect.warningExtension(requirement) : undefined;
    if (extension === "tolerated") {
      const message = `${what} ${explainRequirement(requirement, dialect)}`;
      this.reporter.warn("nonstandard", span, message, "some drivers accept it, but others may not");
    } else if (extension !== undefined) {
      this.reporter.warn("extension-used", span, `${what} uses \`GL_${extension}\``);
    }
    return true;
  }

  /** An expression that names a variable. */
  reference(variable: Variable, span: Span): Expression {
    variable.flags |= Flag.Used;
    if (variable.storage !== "local" && variable.storage !== "parameter") {
      (this.function ?? this.module.startup).globals.add(variable);
    }
    const node = createReference(variable, span);
    if (variable.type.traits & Trait.Unsized) this.unsizedReferences.push(node);
    return node;
  }

  /** Constants are kept flat, so arrays of arrays of constants could otherwise double without end. */
  spendOnConstant(type: Type, span: Span): void {
    this.constantSize += type.size;
    if (this.constantSize > MAX_CONSTANT_SIZE) {
      this.reporter.halt("size-limit", span, `the constants of this shader hold more than ${MAX_CONSTANT_SIZE} values`);
    }
  }
}

export function isPoisoned(node: { readonly type: Type }): boolean {
  return (node.type.traits & Trait.Error) !== 0;
}

/** A type's name as a message quotes it. */
export function quoted(type: Type): string {
  return `\`${typeName(type)}\``;
}

/** Makes a chunk smaller in ways that last through a user's own minifier. */
import { minify } from "terser";
import ts from "typescript";

interface Part {
  readonly text: string;
  readonly isFunction?: boolean;
  readonly className?: string;
}

/** The top-level statements, with one to each variable. */
function partsOf(code: string): Part[] {
  const file = ts.createSourceFile("chunk.js", code, ts.ScriptTarget.Latest);
  return file.statements.flatMap((statement): Part[] => {
    if (!ts.isVariableStatement(statement)) {
      return [{ text: `${statement.getText(file)};`, isFunction: ts.isFunctionDeclaration(statement) }];
    }
    return statement.declarationList.declarations.map((declaration) => {
      const { name, initializer } = declaration;
      const className = initializer && ts.isClassExpression(initializer) ? name.getText(file) : undefined;
      return { text: `var ${declaration.getText(file)};`, className };
    });
  });
}

/**
 * Gzip does better when tables stand together, and then code. Functions are hoisted anyway, and a class can wait
 * unless a table constructs it. If a table did so by way of a function, importing the chunk would throw.
 */
function tablesFirst(parts: readonly Part[]): Part[] {
  const tables = parts.filter(({ isFunction, className }) => !isFunction && className === undefined);
  const canWait = ({ isFunction, className }: Part): boolean =>
    isFunction || (className !== undefined && !tables.some(({ text }) => text.includes(`new ${className}`)));
  return [...parts.filter((part) => !canWait(part)), ...parts.filter(canWait)];
}

export async function compress(chunk: string): Promise<string> {
  const { code = "" } = await minify(chunk, {
    module: true,
    ecma: 2020,
    // Inlining functions makes the gzipped file larger.
    compress: { inline: false, reduce_funcs: false, collapse_vars: false },
    mangle: false,
    format: { max_line_len: 200 },
  });
  return tablesFirst(partsOf(code))
    .map(({ text }) => text)
    .join("\n");
}

/** Makes a chunk smaller in ways that last through a user's own minifier. */
import { minify } from "terser";
import ts from "typescript";
import { inSimilarOrder } from "./similar-order.ts";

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
 * unless it is extended or a table constructs it. If a table did so by way of a function, importing the chunk would
 * throw.
 */
function tablesFirst(code: string): string[] {
  const parts = partsOf(code);
  const tables = parts.filter(({ isFunction, className }) => !isFunction && className === undefined);
  const isNeededAtOnce = (className: string): boolean =>
    code.includes(`extends ${className}`) || tables.some(({ text }) => text.includes(`new ${className}`));
  const later = parts.filter(({ isFunction, className }) => isFunction || (className && !isNeededAtOnce(className)));
  const first = parts.filter((part) => !later.includes(part));
  return inSimilarOrder([first.map(({ text }) => text).join("\n"), ...later.map(({ text }) => text)]);
}

export async function compress(chunk: string): Promise<string> {
  const { code = "" } = await minify(chunk, {
    module: true,
    ecma: 2020,
    // Inlining functions makes the gzipped file larger.
    compress: { inline: false, reduce_funcs: false, pure_getters: true, keep_fargs: false },
    mangle: false,
    format: { max_line_len: 200 },
  });
  return tablesFirst(code).join("\n");
}

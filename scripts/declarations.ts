/** Makes the declarations of the entry points, and of what those name. */
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";
import { entrySources, pluginSources, root } from "./bundle.ts";
import { createLibraryProgram } from "./library-program.ts";

const SOURCE_FOLDER = join(root, "src");
const PLUGIN_FOLDER = join(SOURCE_FOLDER, "node", "plugin");

/** A source and its declaration. */
type Declaration = [source: string, text: string];

function libraryDeclarations(): Declaration[] {
  const program = createLibraryProgram({ noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true });
  const declarations: Declaration[] = [];
  const wanted = new Set(entrySources());
  for (const source of wanted) {
    const { diagnostics } = program.emit(program.getSourceFile(source), (_, text) => {
      declarations.push([source, text]);
      for (const { fileName } of ts.preProcessFile(text).importedFiles) wanted.add(join(dirname(source), fileName));
    });
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
  }
  return declarations;
}

/** Each file is read alone: the types of the bundlers are slow to load, and no declaration names them. */
function pluginDeclarations(): Declaration[] {
  const emitted = [...pluginSources(), join(PLUGIN_FOLDER, "types.ts")].map((source): Declaration => {
    return [source, ts.transpileDeclaration(readFileSync(source, "utf8"), { fileName: source }).outputText];
  });
  const modules = join(PLUGIN_FOLDER, "modules.d.ts");
  return [...emitted, [modules, readFileSync(modules, "utf8")]];
}

/** The text of each file, by its path under dist/types. */
export function declarations(): Record<string, string> {
  const pathOf = (source: string): string => relative(SOURCE_FOLDER, source).replace(/(\.d)?\.ts$/, ".d.ts");
  const all = [...libraryDeclarations(), ...pluginDeclarations()];
  return Object.fromEntries(all.map(([source, text]) => [pathOf(source), text]));
}

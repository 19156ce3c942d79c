/** Makes dist/: JavaScript by esbuild, declarations by tsc. Types are checked by `npm run types`, not here. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { bundle, entrySources, root } from "./bundle.ts";

function emitDeclarations(folder: string): void {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const program = ts.createProgram(entrySources(), {
    ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: join(root, "src"),
    outDir: folder,
  });
  const { diagnostics } = program.emit();
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
}

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });
emitDeclarations(join(dist, "types"));
// Last, because scripts/ready.js takes the command's file as the sign of a whole build.
await bundle(dist);

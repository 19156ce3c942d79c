/** Makes dist/: JavaScript by esbuild, declarations by tsc. Types are checked by `npm run types`, not here. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { bundleCommand, root } from "./bundle.ts";
import { bundleLibrary } from "./bundle-library.ts";
import { createLibraryProgram } from "./library-program.ts";

function emitDeclarations(folder: string): void {
  const program = createLibraryProgram({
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
await bundleLibrary(dist);
// Last, because scripts/ready.js takes the command's file as the sign of a whole build.
await bundleCommand(dist);

import { join } from "node:path";
import ts from "typescript";
import { entrySources, root } from "./bundle.ts";

/** The library as TypeScript sees it. It uses nothing of Node's, and those types are slow to load. */
export function createLibraryProgram(options: ts.CompilerOptions = {}): ts.Program {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const configured = ts.parseJsonConfigFileContent(config, ts.sys, root).options;
  return ts.createProgram(entrySources(), { ...configured, types: [], ...options });
}

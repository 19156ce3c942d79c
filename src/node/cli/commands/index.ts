import type { Command } from "commander";

/** What the file of a command exports. */
export interface CommandModule {
  /** Adds the description, the arguments and the flags. */
  define(command: Command): void;
  /** Rewrites the words of the command line before they are parsed. */
  translate?(words: readonly string[]): string[];
  /** Gives the exit status, or throws a `UsageError`. */
  run(args: string[], flags: never): Promise<number>;
}

/** In the order of the help. Only the command that runs is loaded. */
export const COMMANDS = new Map<string, () => Promise<CommandModule>>([
  ["check", () => import("./check.ts")],
  ["build", () => import("./build.ts")],
  ["reflect", () => import("./reflect.ts")],
  ["types", () => import("./types.ts")],
  ["format", () => import("./format.ts")],
  ["dump", () => import("./dump.ts")],
  ["run", () => import("./run.ts")],
  ["test", () => import("./test.ts")],
  ["debug", () => import("./debug.ts")],
  ["lsp", () => import("./lsp.ts")],
  ["dap", () => import("./dap.ts")],
]);

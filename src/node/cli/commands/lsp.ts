import { type Command, Option } from "commander";

export function define(command: Command): void {
  command
    .summary("serve an editor, as a language server")
    .description("Speak the Language Server Protocol on standard input and output. An editor starts this.")
    .option("--stdio", "changes nothing; some editors pass it")
    .addOption(new Option("--clientProcessId <id>").hideHelp());
}

/** The server itself ends the process, with the status that the protocol asks for. */
export async function run(): Promise<number> {
  const { serve } = await import("../../lsp/server.ts");
  serve(process.stdin, process.stdout);
  return 0;
}

import type { Command } from "commander";

export function define(command: Command): void {
  command
    .summary("let an editor step through a shader, as a debug adapter")
    .description("Speak the Debug Adapter Protocol on standard input and output. An editor starts this.");
}

/** The adapter itself ends the process, when the editor disconnects. */
export async function run(): Promise<number> {
  const { ShaderSession } = await import("../../dap/session.ts");
  new ShaderSession().start(process.stdin, process.stdout);
  return 0;
}

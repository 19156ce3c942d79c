import { MAX_FILE_SIZE } from "../project/files.ts";
import { UsageError } from "./errors.ts";

export async function readStandardInput(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_SIZE) throw new UsageError("standard input is too large to be a shader");
  }
  return Buffer.concat(chunks);
}

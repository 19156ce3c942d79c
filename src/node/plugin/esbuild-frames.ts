/** esbuild draws its own code frames and notes, from fields that unplugin does not pass on. */
import type { EsbuildPlugin } from "unplugin";
import type { Diagnostic, Excerpt } from "../../base/diagnostics.ts";
import { hasPlace } from "../embedded/mapped-text.ts";

type Build = Parameters<EsbuildPlugin["setup"]>[0];
type EndResult = NonNullable<Awaited<ReturnType<Parameters<Build["onEnd"]>[0]>>>;
type Messages = Exclude<EndResult, void>;
type Message = NonNullable<Messages["errors"]>[number];

/** Its columns count bytes, from 0. */
function locationOf({ file, line, column, endLine, endColumn, sourceLine }: Excerpt): Message["location"] {
  const marked = sourceLine.slice(column - 1, endLine === line ? endColumn - 1 : undefined);
  const before = sourceLine.slice(0, column - 1);
  return { file, line, column: Buffer.byteLength(before), length: Buffer.byteLength(marked), lineText: sourceLine };
}

function framed(message: Message): Message {
  const diagnostic: Diagnostic | undefined = message.detail;
  if (diagnostic === undefined) return message;
  const notes = diagnostic.notes.map((note) => ({
    text: note.message,
    location: hasPlace(note) ? locationOf(note) : null,
  }));
  return { ...message, text: `${diagnostic.message} [${diagnostic.code}]`, location: locationOf(diagnostic), notes };
}

function allFramed<Result extends Messages>(result: Result): Result {
  return { ...result, errors: result.errors?.map(framed), warnings: result.warnings?.map(framed) };
}

export function withFrames({ name, setup }: EsbuildPlugin): EsbuildPlugin {
  const framing = (build: Build): Build => ({
    ...build,
    onLoad: (filter, load) =>
      build.onLoad(filter, async (file) => {
        const result = await load(file);
        return result && allFramed(result);
      }),
    onEnd: (end) =>
      build.onEnd(async (built) => {
        const result = await end(built);
        return result ? allFramed(result) : undefined;
      }),
  });
  return { name, setup: (build) => setup(framing(build)) };
}

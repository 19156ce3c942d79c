import type { Reporter } from "../../base/diagnostics.ts";
import type { Span } from "../../base/sources.ts";
import { DESKTOP_VERSIONS, type Environment, ES_VERSIONS, type Version, versionName } from "../../lang/dialect.ts";
import { DIRECTIVE } from "../words.ts";
import { strayNotes } from "./characters.ts";
import type { Lexer } from "./lexer.ts";

/** Reads `#version`, which decides how all the rest is read. A fault here ends the compile. */

function defaultVersion(env: Environment | undefined): Version {
  return env === "gl" ? { number: 110, profile: "compatibility" } : { number: 100, profile: "es" };
}

export function defaultEnvironment({ number, profile }: Version): Environment {
  if (profile !== "es") return "gl";
  if (number === 100) return "webgl1";
  return number === 300 ? "webgl2" : "gles";
}

/** The version that `text`, which follows `#version`, names; or else why it names none. */
export function parseVersion(text: string): Version | string {
  const [, digits, profile] = /^(\d+)(?: (es|core|compatibility))?$/.exec(text) ?? [];
  const number = Number(digits);
  if (ES_VERSIONS.includes(number)) {
    if (profile === (number === 100 ? undefined : "es")) return { number, profile: "es" };
    return `write \`#version ${number}${number === 100 ? "" : " es"}\``;
  }
  if (!DESKTOP_VERSIONS.includes(number)) {
    return `the versions are 100, 300 es, 310 es and 320 es, and on the desktop ${DESKTOP_VERSIONS.join(", ")}`;
  }
  if (profile === "es" || (profile !== undefined && number < 150)) return `write \`#version ${number}\``;
  return { number, profile: profile === "compatibility" || number < 140 ? "compatibility" : "core" };
}

/** What an environment takes, if it does not take this version. */
export function versionsInstead({ number, profile }: Version, env: Environment | undefined): string | undefined {
  const es = profile === "es";
  if (env === "webgl1" && !(es && number === 100)) return "only `#version 100`";
  if (env === "webgl2" && !(es && number <= 300)) return "`#version 100` and `#version 300 es`";
  if (env === "gles" && !es) return "only GLSL ES";
  if (env === "vulkan" && (profile === "compatibility" || number < (es ? 310 : 140))) {
    return "`#version 140` or `#version 310 es` and later ones, without the compatibility profile";
  }
  return undefined;
}

function readDirective(lexer: Lexer, reporter: Reporter): [Version, Span] | null {
  if (lexer.next() !== DIRECTIVE) return null;
  const { start } = lexer;
  lexer.inDirective = true;
  if (lexer.next().text !== "version") return null;
  const text = lexer.restOfLine();
  lexer.inDirective = false;
  const span = { start, end: lexer.end };
  const version = parseVersion(text);
  if (typeof version === "string")
    reporter.halt("bad-version", span, `there is no \`#version ${text}\``, ...strayNotes(text), version);
  return [version, span];
}

/** Leaves the lexer after the directive or, if the file does not start with one, at the start. */
export function readVersion(lexer: Lexer, reporter: Reporter, env: Environment | undefined): [Version, Span | null] {
  const [version, span] = readDirective(lexer, reporter) ?? [defaultVersion(env), null];
  if (span === null) lexer.rewind();
  const instead = versionsInstead(version, env);
  if (instead !== undefined) {
    const message = `the \`${env}\` environment does not take ${versionName(version.number, version.profile === "es")}`;
    reporter.halt("bad-version", span ?? { start: 0, end: 1 }, message, `it takes ${instead}`);
  }
  const mustBeFirst = version.number === 300 && (env ?? "webgl2") === "webgl2";
  if (span !== null && mustBeFirst && span.start > 0 && lexer.file.lineAndColumn(span.start)[0] > 1) {
    const hint = "not even a comment or an empty line may come before it";
    reporter.error("misplaced-version", span, "in WebGL, `#version 300 es` must be on the first line", hint);
  }
  return [version, span];
}

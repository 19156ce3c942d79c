import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { findCommand } from "./find-command.js";

const require = createRequire(import.meta.url);

const GRAMMARS = new Map([
  ["source.glsl", require("./syntaxes/glsl.json")],
  ["inline.glsl", require("./syntaxes/templates.json")],
  ["source.js", { scopeName: "source.js", patterns: [{ name: "string.js", begin: "`", end: "`" }] }],
]);

/** The innermost scope of each token, from VS Code's own tokenizer. */
async function scopesOf(scopeName, line) {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (name) => GRAMMARS.get(name),
    getInjections: (name) => (name === "source.js" ? ["inline.glsl"] : []),
  });
  const { tokens } = (await registry.loadGrammar(scopeName)).tokenizeLine(line, textmate.INITIAL);
  return new Map(tokens.map((token) => [line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)]));
}

test("the grammar tells the kinds of token apart", async () => {
  const scopes = await scopesOf("source.glsl", "in vec3 n2 = mix(gl_FragCoord.xyz, 1e-3); // if");
  assert.deepEqual(
    ["in", "vec3", "n2", "mix", "gl_FragCoord", "xyz", "1e-3", "// if"].map((text) => scopes.get(text).split(".")[0]),
    ["storage", "storage", "source", "entity", "variable", "variable", "constant", "comment"],
  );
});

test("only a marked template is GLSL, and a comment does not hide its end", async () => {
  const scopes = await scopesOf("source.js", "a = /* glsl */ `vec2 v; // c`; after; b = glsl`vec3`; c = `vec4`");
  assert.equal(scopes.get("vec2"), "storage.type.glsl");
  assert.equal(scopes.get("vec3"), "storage.type.glsl");
  assert.equal(scopes.get("; after; b ="), "source.js");
  assert.equal(scopes.get("vec4"), "string.js");
});

test("the project's own tepui is found from a folder below it", (context) => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tepui-extension-")));
  context.after(() => rmSync(folder, { recursive: true }));
  const script = join(folder, "node_modules", "tepui", "dist", "cli", "bin.js");
  mkdirSync(dirname(script), { recursive: true });
  writeFileSync(script, "");
  assert.deepEqual(findCommand("dap", "", [join(folder, "packages", "app")]).args, [script, "dap"]);
  assert.equal(findCommand("lsp", "missing.js", [folder]), undefined);
});

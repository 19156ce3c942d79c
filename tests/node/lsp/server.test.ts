import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { formatTemplate } from "../../../src/node/lsp/formatting.ts";
import { pathOfUri, uriOfPath } from "../../../src/node/lsp/uris.ts";
import { formatSource } from "../../../src/service/format/index.ts";
import { commandPath, project, useCommandLine } from "../../support/cli.ts";
import { pathOf, testData, testWith } from "../../support/needs.ts";
import { Client } from "./client.ts";

useCommandLine();

const linesOf = (text) => TextDocument.create("", "", 0, text);
const codesOf = (diagnostics) => diagnostics.map(({ code }) => code);
const isClean = (diagnostics) => diagnostics.length === 0;
const isFaulty = (diagnostics) => diagnostics.length > 0;

/** The position of the first `word` in a text, or of that part of it which follows `‸`. */
function find(text, word) {
  const start = text.indexOf(word.replace("‸", ""));
  expect(start).toBeGreaterThanOrEqual(0);
  return { position: linesOf(text).positionAt(start + Math.max(word.indexOf("‸"), 0)) };
}

async function start(files, params = () => ({})) {
  const { folder } = project(files);
  const client = new Client(commandPath, folder);
  onTestFinished(async () => {
    expect(await client.stop()).toBe(0);
    expect(client.complaints).toEqual([]);
  });
  const { capabilities } = await client.initialize(params(client));
  const textAt = (name, range) => linesOf(files[name]).getText(range);
  /** The files that a rename changes, as they then are. */
  const renamed = async (name, word, newName) => {
    const { changes } = await client.request("rename", name, { ...find(files[name], word), newName });
    const touched = Object.keys(files).filter((each) => client.uri(each) in changes);
    expect(touched).toHaveLength(Object.keys(changes).length);
    return Object.fromEntries(
      touched.map((each) => [each, TextDocument.applyEdits(linesOf(files[each]), changes[client.uri(each)])]),
    );
  };
  return { client, folder, capabilities, textAt, renamed };
}

const FILES = {
  "lib/light.glsl": `struct Light { lowp vec3 color; };
// Dims a *light*.
lowp vec3 dim(Light light, lowp float by) { return light.color * by; }
#define HALF(light) dim(light, 0.5)
`,
  "mesh.vert": "varying vec2 uv;\nvoid main() { uv = vec2(0); gl_Position = vec4(0); }\n",
  "mesh.frag": `precision mediump float;
#include "lib/light.glsl"
uniform Light sun;
varying vec2 uv;
void main() {
  /* 😀 */ gl_FragColor = vec4(dim(sun, uv.x) + HALF(sun), 1.0);
}
`,
  "other.frag": '#include "lib/light.glsl"\nvoid main() { gl_FragColor = dim(Light(vec3(1)), 1.).xyzz; }\n',
};

test("every request, on shader files", async () => {
  const { client, textAt, renamed } = await start(FILES);
  const text = FILES["mesh.frag"];
  const ask = (method, word, more) => client.request(method, "mesh.frag", { ...find(text, word), ...more });
  await client.open("mesh.frag", text);
  expect(await client.diagnostics("mesh.frag")).toEqual([]);

  const hover = await ask("hover", "dim(sun");
  expect(hover.contents.value).toBe("```glsl\nvec3 dim(Light light, lowp float by)\n```\nDims a \\*light\\*.");
  expect(textAt("mesh.frag", hover.range)).toBe("dim");
  expect(await ask("hover", "😀")).toBeNull();

  const { items } = await ask("completion", "uv.‸x");
  expect(items.slice(0, 3).map(({ label, detail }) => `${detail} ${label}`)).toEqual(["float x", "float y", "vec2 xy"]);
  expect(await ask("signatureHelp", "sun, ‸uv")).toMatchObject({
    signatures: [
      { label: "vec3 dim(Light light, lowp float by)", parameters: [{ label: [9, 20] }, { label: [22, 35] }] },
    ],
    activeParameter: 1,
  });

  const [definition] = await ask("definition", "HALF");
  expect([definition.uri, textAt("lib/light.glsl", definition.range)]).toEqual([client.uri("lib/light.glsl"), "HALF"]);
  const references = await ask("references", "dim(sun", { context: { includeDeclaration: false } });
  expect(references.map(({ uri, range }) => `${uri.split("/").at(-1)}:${range.start.line}`).sort()).toEqual([
    "light.glsl:3",
    "mesh.frag:5",
    "other.frag:1",
  ]);
  expect(await ask("documentHighlight", "sun;")).toHaveLength(3);

  const replaced = (word, ...names) =>
    Object.fromEntries(names.map((name) => [name, FILES[name].replaceAll(word, "x1")]));
  expect(textAt("mesh.frag", await ask("prepareRename", "s‸un;"))).toBe("sun");
  expect(await renamed("mesh.frag", "dim(sun", "x1")).toEqual(
    replaced("dim", "lib/light.glsl", "mesh.frag", "other.frag"),
  );
  expect(await renamed("mesh.frag", "uv;", "x1")).toEqual(replaced("uv", "mesh.vert", "mesh.frag"));
  await expect(ask("prepareRename", "gl_FragColor")).rejects.toThrow(/built into the language/);
  await expect(ask("rename", "sun;", { newName: "uv" })).rejects.toThrow(/already means/);

  const symbols = await client.request("documentSymbol", "mesh.frag");
  expect(symbols.map(({ name }) => name)).toEqual(["sun", "uv", "main"]);
  expect(textAt("mesh.frag", symbols[2].range)).toBe(text.slice(text.indexOf("void main"), -1));

  const options = { tabSize: 4, insertSpaces: true };
  await client.change("mesh.frag", "void main(){ // keep\nint a=1;}");
  const [{ newText }] = await client.request("formatting", "mesh.frag", { options });
  expect(newText).toBe("void main() { // keep\n    int a = 1;\n}\n");
  await client.change("mesh.frag", "void main() { /* ");
  await expect(client.request("formatting", "mesh.frag", { options })).rejects.toThrow(/Not formatted/);
});

test("diagnostics follow edits, unsaved includes, partners, the disk and the config", async () => {
  const files = { ...FILES, "piece.glsl": "float twice() { return 2. * gain; }\n", "host.vert": "" };
  files["host.vert"] = 'uniform float gain;\n#include "piece.glsl"\nvoid main() { gl_Position = vec4(twice()); }';
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  const { client, folder } = await start(files, () => ({ capabilities }));
  const text = FILES["mesh.frag"];
  await client.open("mesh.frag", text);
  const { position } = find(text, "dim(‸sun");
  await client.change("mesh.frag", "no", { start: position, end: position });
  expect(await client.diagnostics("mesh.frag")).toMatchObject([
    { code: "undeclared", severity: 1, range: { start: position, end: { character: position.character + 5 } } },
  ]);
  await client.change("mesh.frag", text.replace("{", "{ int idle;"));
  expect(await client.diagnostics("mesh.frag")).toMatchObject([{ code: "unused-variable", severity: 2, tags: [1] }]);
  await client.change("mesh.frag", text);

  await client.open("lib/light.glsl", FILES["lib/light.glsl"].replace(".color", ".colour"));
  expect(await client.diagnostics("mesh.frag", isFaulty)).toMatchObject([
    { message: expect.stringContaining("in an included file"), range: { start: { line: 1 } } },
  ]);
  expect(codesOf(await client.diagnostics("lib/light.glsl", isFaulty))).toEqual(["unknown-field"]);
  await client.close("lib/light.glsl");
  await client.diagnostics("mesh.frag", isClean);
  await client.diagnostics("lib/light.glsl", isClean);

  await client.open("mesh.vert", FILES["mesh.vert"].replaceAll("vec2", "vec3"));
  expect(codesOf(await client.diagnostics("mesh.frag", isFaulty))).toEqual(["varying-mismatch"]);
  await client.close("mesh.vert");
  await client.diagnostics("mesh.frag", isClean);

  expect(client.registrations.map(({ method }) => method)).toEqual(["workspace/didChangeWatchedFiles"]);
  await client.change("mesh.frag", `#include "new.glsl"\n${text}`);
  expect(codesOf(await client.diagnostics("mesh.frag"))).toEqual(["missing-include"]);
  writeFileSync(join(folder, "new.glsl"), "#ifndef READY\n#error not ready\n#endif\n");
  await client.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: client.uri("new.glsl"), type: 1 }] });
  await client.diagnostics("mesh.frag", ([first]) => first?.code === "error-directive");
  await client.open("tepui.config.json", '{ "define": {} }', "json");
  expect((await client.diagnostics("tepui.config.json"))[0].message).toMatch(/defines/);
  await client.change("tepui.config.json", '{ "defines": { "READY": 1 } }');
  await client.diagnostics("mesh.frag", isClean);
  await client.diagnostics("new.glsl", isClean);

  // A piece is checked, and understood, in a shader that includes it.
  await client.open("piece.glsl", files["piece.glsl"]);
  expect(await client.diagnostics("piece.glsl")).toEqual([]);
  const [{ uri }] = await client.request("definition", "piece.glsl", find(files["piece.glsl"], "gain"));
  expect(uri).toBe(client.uri("host.vert"));
  await client.change("piece.glsl", files["piece.glsl"].replace("gain", "gains"));
  expect(codesOf(await client.diagnostics("piece.glsl"))).toEqual(["undeclared"]);
});

const SCRIPT = `const title = "😀";
const common = /* glsl */ \`
  float wave(float x) { return sin(x); }
\`;
export const vertexShader = /* glsl */ \`
  varying vec2 vUv;
  \${common}
  void main() {
    vUv = uv;
    gl_Position = projectionMatrix * vec4(position, wave(uv.x));
  }
\`;
export const fragmentShader = glsl\`
  varying vec2 vUv;
  \${common}
  void main() {
  gl_FragColor=vec4(vUv, wave(vUv.y), 1.0);
  }
\`;
`;

test("every request, on templates in a script under a preset", async () => {
  const files = { "app.ts": SCRIPT, "tepui.config.json": '{ "preset": "three" }' };
  const { client, textAt, renamed } = await start(files);
  const ask = (method, word, more) => client.request(method, "app.ts", { ...find(SCRIPT, word), ...more });
  await client.open("app.ts", SCRIPT, "typescript");
  expect(await client.diagnostics("app.ts")).toEqual([]);

  const hover = await ask("hover", "projectionMatrix");
  expect(hover.contents.value).toContain("uniform mat4 projectionMatrix");
  expect(textAt("app.ts", hover.range)).toBe("projectionMatrix");
  expect((await ask("completion", "vUv.‸y")).items[0].label).toBe("x");
  expect((await ask("signatureHelp", "wave(‸uv")).signatures[0].label).toBe("float wave(float x)");
  expect((await ask("definition", "wave(uv"))[0].range.start).toEqual(find(SCRIPT, "wave(float").position);
  expect(await ask("references", "wave(uv", { context: { includeDeclaration: true } })).toHaveLength(3);
  expect(await renamed("app.ts", "wave(float", "ripple")).toEqual({ "app.ts": SCRIPT.replaceAll("wave", "ripple") });
  expect(await renamed("app.ts", "vUv = ", "vSt")).toEqual({ "app.ts": SCRIPT.replaceAll("vUv", "vSt") });
  const symbols = await client.request("documentSymbol", "app.ts");
  expect(symbols.map(({ name }) => name)).toEqual(["wave", "vUv", "main", "vUv", "main"]);
  for (const method of ["hover", "completion", "prepareRename"]) expect(await ask(method, "title")).toBeNull();

  const edits = await client.request("formatting", "app.ts", { options: { tabSize: 2, insertSpaces: true } });
  expect(TextDocument.applyEdits(linesOf(SCRIPT), edits)).toBe(SCRIPT.replace("gl_FragColor=", "  gl_FragColor = "));

  const broken = SCRIPT.replace("vUv = uv", "vUv = uw");
  await client.change("app.ts", broken);
  expect(await client.diagnostics("app.ts")).toMatchObject([{ range: { start: find(broken, "uw").position } }]);
});

test("with no config, the engine in package.json counts, also in half-typed code; statements are no fault", async () => {
  const text = "void main() { gl_Position = projectionMatrix * vec4(position, 1.); }";
  const { client } = await start({ "package.json": '{ "dependencies": { "three": "*" } }' });
  await client.open("a.vert", text);
  expect(await client.diagnostics("a.vert")).toEqual([]);
  for (const typed of [text, text.slice(0, text.indexOf("vec4"))]) {
    await client.change("a.vert", typed);
    const hover = await client.request("hover", "a.vert", find(text, "projectionMatrix"));
    expect(hover?.contents.value).toContain("uniform mat4 projectionMatrix");
  }
  await client.open("hook.glsl", "transformed.y += sin(time);\nif (time > 1.) transformed.x = 0.;");
  expect(await client.diagnostics("hook.glsl")).toEqual([]);
});

test.each([
  ["void main() {\n  x=1;\n}", "void main() {\n  x = 1;\n}"],
  ["#version 300 es\n  void main() {\n  x;\n  }\n", "#version 300 es\n  void main() {\n    x;\n  }\n"],
  ["\n    /* a\n b */\n\n  x=1;\n", "\n    /* a\n b */\n\n    x = 1;\n"],
  ["\r\n  {\r\nx;}\r\n", "\r\n  {\r\n    x;\r\n  }\r\n"],
  ["x = 1 +\n  2;", "x = 1 +\n  2;"],
])("the template %j is formatted once and for all, with its comments as they are", (before, after) => {
  const format = (source) => formatSource(source, { indent: 2 });
  expect([formatTemplate(before, format), formatTemplate(after, format)]).toEqual([after, after]);
});

test("nothing outside the roots is read, and no package is edited", async () => {
  const files = {
    "secret.glsl": "#error secret",
    "node_modules/noise/n.glsl": "float noise() { return 0.; }",
    "app/a.vert": '#include "noise/n.glsl"\nvoid main() { gl_Position = vec4(noise()); }',
  };
  const { client, folder } = await start(files, (each) => ({ workspaceFolders: [{ uri: each.uri("app"), name: "" }] }));
  symlinkSync(join(folder, "secret.glsl"), join(folder, "app", "link.glsl"));
  await client.open("app/a.vert", files["app/a.vert"]);
  expect(await client.diagnostics("app/a.vert")).toEqual([]);
  const renaming = client.request("rename", "app/a.vert", { ...find(files["app/a.vert"], "noise()"), newName: "n" });
  await expect(renaming).rejects.toThrow(/not the project's own/);

  for (const path of ["../secret.glsl", join(folder, "secret.glsl"), "link.glsl"]) {
    await client.change("app/a.vert", `#include "${path}"`);
    expect(await client.diagnostics("app/a.vert")).toMatchObject([
      { code: "missing-include", message: expect.stringContaining("outside the project") },
    ]);
    expect(await client.request("definition", "app/a.vert", { position: { line: 0, character: 11 } })).toEqual([]);
  }
  const event = { added: [{ uri: client.uri("."), name: "" }], removed: [] };
  await client.notify("workspace/didChangeWorkspaceFolders", { event });
  await client.diagnostics("app/a.vert", ([{ code }]) => code === "error-directive");
});

test("with no folder: a stray file, an unsaved one, odd URIs and odd requests", async () => {
  const capabilities = { textDocument: { formatting: { dynamicRegistration: true } } };
  const params = { rootUri: null, capabilities, initializationOptions: { formatScripts: false } };
  const started = await start({ "é #.glsl": "int beside;" }, () => params);
  const { client } = started;
  const spelled = `${client.uri(".").replace(/\/$/, "")}/%61.vert`;
  await client.open(spelled, '\ufeffint a = b;\n#include "é #.glsl"\nvoid main() { beside; }');
  expect(await client.diagnostics(spelled)).toMatchObject([{ range: { start: { line: 0, character: 9 } } }]);
  const [{ uri }] = await client.request("definition", spelled, { position: { line: 2, character: 15 } });
  expect(uri).toBe(client.uri("é #.glsl"));

  await client.open("untitled:Untitled-1", "void main() { gl_FragColor = 1; }");
  expect(codesOf(await client.diagnostics("untitled:Untitled-1"))).toEqual(["type-mismatch"]);
  expect(await client.request("hover", spelled, { position: { line: 99, character: 99 } })).toBeNull();
  expect(await client.request("hover", "never-opened.frag", { position: { line: 0, character: 0 } })).toBeNull();
  await expect(client.request("hover", spelled)).rejects.toThrow();

  expect(started.capabilities.documentFormattingProvider).toBe(false);
  expect(client.registrations).toMatchObject([{ registerOptions: { documentSelector: [{ language: "glsl" }] } }]);
});

test.each([
  ["file:///c%3A/My%20Game/a.frag", "C:\\My Game\\a.frag", "file:///C:/My%20Game/a.frag"],
  ["file:///C:/a%23b.frag", "C:\\a#b.frag"],
  ["file://c:/a.frag", "C:\\a.frag", "file:///C:/a.frag"],
  ["file://server/share/a.frag", "\\\\server\\share\\a.frag"],
  ["file:///C:/100%.frag", "C:\\100%.frag", "file:///C:/100%25.frag"],
])("on Windows, %s", (uri, path, usual = uri) => {
  expect(pathOfUri(uri, true)).toBe(path);
  expect(uriOfPath(path, true)).toBe(usual);
});

/** Each with the characters typed at a time. The long ones have structs, blocks, macros and loops. */
const LONG_STEP = Number(process.env.TEPUI_TYPING_STEP ?? 101);
const TYPED = [
  ["gl-transitions/fade.vert", 1],
  ["phaser/light-2d.frag", LONG_STEP],
  ["pixi/filter-glow.frag", LONG_STEP],
  ["deck.gl/aggregation-bins.frag", LONG_STEP],
];
const AT_CURSOR = ["hover", "completion", "signatureHelp", "definition", "documentHighlight"];

vi.setConfig({ testTimeout: 1_200_000 });
testWith([testData("corpus")], "nothing throws on any prefix of real shaders", async () => {
  const { client } = await start({});
  const unlessRefused = (error) => expect(error.message).toMatch(/^(Cannot rename|Not formatted)/);
  for (const [number, [path, step]] of TYPED.entries()) {
    const text = readFileSync(join(pathOf(testData("corpus")), path), "utf8");
    const name = `${number}${path.slice(-5)}`;
    await client.open(name, "");
    for (let length = text.length % step || step; length <= text.length; length += step) {
      const typed = linesOf(text.slice(0, length));
      const position = typed.positionAt(length);
      await client.change(name, typed.getText());
      await Promise.all([
        ...AT_CURSOR.map((method) => client.request(method, name, { position })),
        client.request("references", name, { position, context: { includeDeclaration: true } }),
        client.request("rename", name, { position, newName: "renamed" }).catch(unlessRefused),
        client.request("documentSymbol", name),
        client.request("formatting", name, { options: { tabSize: 2, insertSpaces: true } }).catch(unlessRefused),
        client.diagnostics(name),
      ]);
    }
    expect(await client.diagnostics(name)).toEqual([]);
  }
});

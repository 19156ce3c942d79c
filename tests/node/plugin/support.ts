import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { repositoryRoot } from "../../../conformance/environment.ts";
import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { renderFragment } from "../../../src/api/run.ts";

/** A new project with these files, and with our installed packages. */
export function createApp(files) {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), "tepui-plugin-")));
  onTestFinished(() => rmSync(outside, { recursive: true, force: true }));
  const folder = join(outside, "my app");
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries({ "package.json": '{ "type": "module" }', ...files }))
    write(name, content);
  symlinkSync(join(repositoryRoot, "node_modules"), path("node_modules"), "junction");
  return { folder, path, write };
}

export function evaluate(code) {
  return import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`);
}

/** The red of what a fragment shader draws. */
export function redOf(source, defines = {}) {
  const program = link([compile(source, { stage: "fragment", defines })]);
  if (!program.ok) throw new Error(`${formatDiagnostics(program.diagnostics)}\n${source}`);
  return renderFragment(program, { width: 1, height: 1 }).pixels[0];
}

export function fragment(imports, red) {
  return `precision highp float;\n${imports}\nvoid main() { gl_FragColor = vec4(${red}); }\n`;
}

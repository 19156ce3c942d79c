/** The package as its users get it: packed, and from git. Installing needs the npm registry, or npm's cache. */
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { inScratchFolder } from "../checkers/scratch.ts";
import { program, repositoryRoot } from "../environment.ts";
import { fail, type Outcome, pass, type Suite } from "../harness/suite.ts";

const entries = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => path.replace(".", manifest.name));

const USER_PROGRAM = `${entries.map((entry) => `import "${entry}";`).join("\n")}
import { compile, formatDiagnostics, link } from "tepui";
import { toGlsl } from "tepui/glsl";

const program = link([compile("void main() { gl_Position = vec4(1.0); }", { stage: "vertex" })]);
if (!program.ok) throw new Error(formatDiagnostics(program.diagnostics));
const { vertex } = toGlsl(program).stages;
if (!vertex?.includes("gl_Position = vec4(1.0);")) throw new Error("the output is wrong");
// @ts-expect-error: the types are real ones
export const wrong = () => compile("", { stage: "pixel" });
`;

function execute(folder: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: "utf8", timeout: 600_000 });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} ended with status ${status}\n${stdout}${stderr}`);
  return stdout;
}

function tool(name: string): string {
  return join(repositoryRoot, "node_modules", ".bin", name);
}

function checkInstalled(folder: string, specifier: string): Outcome {
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  execute(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", specifier);
  writeFileSync(join(folder, "user.js"), USER_PROGRAM);
  execute(folder, process.execPath, "user.js");
  writeFileSync(join(folder, "typed.ts"), USER_PROGRAM);
  execute(folder, tool("tsc"), "--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022", "typed.ts");
  cpSync(join(repositoryRoot, "examples"), folder, { recursive: true });
  const built = execute(folder, join(folder, "node_modules", ".bin", "tepui"), "build", "mesh.vert", "mesh.frag");
  return built.includes("vec3 diffuse(") ? pass : fail("the installed command's output lacks the included function");
}

function checkPacked(folder: string): Outcome {
  execute(repositoryRoot, "npm", "pack", "--pack-destination", folder);
  const tarball = join(folder, readdirSync(folder)[0] ?? "");
  const advice = execute(folder, tool("publint"), "run", "--strict", tarball);
  if (!advice.includes("All good")) return fail("publint has complaints", advice);
  return checkInstalled(folder, tarball);
}

/** This one installs the last commit, not the working tree. */
function checkFromGit(folder: string): Outcome {
  return checkInstalled(folder, `git+${pathToFileURL(repositoryRoot)}`);
}

export const packaged: Suite = {
  name: "packaged",
  description: "installed from npm pack and from git, the command, the library and its types work",
  target: { percent: 100 },
  checkers: [program("npm"), program("git")],
  sampleEvery: 2,
  tests: () =>
    Object.entries({ pack: checkPacked, git: checkFromGit }).map(([id, check]) => ({
      id,
      run: () => inScratchFolder(check),
      show: () => USER_PROGRAM,
    })),
};

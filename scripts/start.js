/** `npm start -- ARGS` is `tepui ARGS`. With no arguments, it builds the example. */
import { spawnSync } from "node:child_process";
import { build, command, root } from "./ready.js";

const EXAMPLE = ["build", "examples/mesh.vert", "examples/mesh.frag"];

build();
const given = process.argv.slice(2);
// npm moves to the root, but the user's paths start where the user stood.
const [args, cwd] = given.length === 0 ? [EXAMPLE, root] : [given, process.env.INIT_CWD];
process.exitCode = spawnSync(process.execPath, [command, ...args], { cwd, stdio: "inherit" }).status ?? 1;

import type { Module } from "../../tree/nodes.ts";
import { printModule } from "./module.ts";

/** Spaces that keep no two tokens apart. */
const NEEDLESS_SPACE = /(?<![\w+-]) | (?![\w+-])|(?<=\w) (?=[+-])|(?<=[+-]) (?=\w)|(?<=\+) (?=-)|(?<=-) (?=\+)/g;

/** GLSL with no space or brace that it can do without. */
export function printCompactModule(module: Module): string {
  const text = printModule(module, true);
  const directives = /^(?:#.*\n)*/.exec(text)?.[0] ?? "";
  const code = text.slice(directives.length).replace(/\s+/g, " ").replace(NEEDLESS_SPACE, "");
  // Except on the desktop, a shader that states no version has this one.
  const header = module.dialect.env === "gl" ? directives : directives.replace(/^#version 100\n/, "");
  return header.replace(/^(#extension \w+) : /gm, "$1:") + code;
}

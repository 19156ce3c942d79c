import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import type Picomatch from "picomatch";

/** Packages that only a config needs. Importing them would slow the start of every command. */

const require = createRequire(import.meta.url);

export function jsonc(): typeof Jsonc {
  return require("jsonc-parser");
}

export function picomatch(): typeof Picomatch {
  return require("picomatch");
}

/** `npm run names`: lists the property names that the library's bundle may shorten. */
import { writeFileSync } from "node:fs";
import { findInternalNames } from "./internal-names.ts";

writeFileSync(new URL("internal-names.json", import.meta.url), `${JSON.stringify(findInternalNames(), null, 2)}\n`);

import { NOWHERE } from "../../base/sources.ts";
import type { Dialect } from "../../lang/dialect.ts";
import { EXTENSIONS } from "../../lang/extensions.ts";
import { UNDERSCORE, UPPER_G, UPPER_V } from "./codes.ts";
import { createMacro, type Macro } from "./macros.ts";

const HIGH_PRECISION = "GL_FRAGMENT_PRECISION_HIGH";

/** The value of a macro that the language defines; `undefined` for any other name. */
export function constantMacroValue(name: string, dialect: Dialect): number | undefined {
  const { number, profile } = dialect.version;
  const oneIf = (isDefined: boolean): number | undefined => (isDefined ? 1 : undefined);
  switch (name) {
    case "__VERSION__":
      return number;
    case "VULKAN":
      return dialect.vulkan ? 100 : undefined;
    case "GL_ES":
      return oneIf(dialect.es);
    case "GL_core_profile":
      return oneIf(profile === "core" && number >= 150);
    case "GL_compatibility_profile":
      return oneIf(profile === "compatibility" && number >= 150);
    case HIGH_PRECISION:
      return oneIf(number >= 130 || (dialect.es && dialect.device.limits.fragmentPrecisionHigh));
    default:
      return oneIf(name.startsWith("GL_") && dialect.supports(name.slice(3)));
  }
}

export function predefinedMacro(name: string, dialect: Dialect): Macro | null {
  const first = name.charCodeAt(0);
  if (first !== UPPER_G && first !== UNDERSCORE && first !== UPPER_V) return null;
  let origin: Macro["origin"] = "predefined";
  if (name === "__LINE__") origin = "line";
  else if (name === "__FILE__") origin = "file";
  else if (constantMacroValue(name, dialect) === undefined) return null;
  return createMacro(origin, { start: NOWHERE, end: NOWHERE }, null, [], false);
}

/** If it is the device that decides whether a macro is defined, and the caller did not say: how the caller can. */
export function unstatedChoice(name: string, dialect: Dialect): string | undefined {
  if (name === HIGH_PRECISION) {
    const isOpen = dialect.version.number === 100 && dialect.device.statedLimits.fragmentPrecisionHigh === undefined;
    return isOpen ? "state it with the limit `fragmentPrecisionHigh`" : undefined;
  }
  if (!/^GL_[A-Z\d]+_./.test(name)) return undefined;
  const extension = name.slice(3);
  // WebGL has no extensions but those that we know.
  const mayExist = EXTENSIONS.has(extension) ? dialect.supports(extension) : !dialect.webgl;
  const isOpen = mayExist && dialect.statedSupport(extension) === undefined;
  return isOpen ? "state which extensions the device has" : undefined;
}

import { builtInForms } from "../../../lang/builtins/declarations.ts";
import { builtInOverloads } from "../../../lang/builtins/functions.ts";
import type { Overload, TextureCall } from "../../../lang/overloads.ts";
import { sameType, type TextureType } from "../../../lang/types.ts";
import type { Translation } from "./context.ts";

/** The other names that a built-in goes by. */

const VENDORS = ["", "ARB", "EXT", "OES"];
const VULKAN_TWINS = new Map([
  ["gl_VertexID", "gl_VertexIndex"],
  ["gl_VertexIndex", "gl_VertexID"],
  ["gl_InstanceID", "gl_InstanceIndex"],
  ["gl_InstanceIndex", "gl_InstanceID"],
]);
const QUERY_NAMES: Readonly<Partial<Record<TextureCall["action"], string>>> = {
  fetch: "texelFetch",
  gather: "textureGather",
  size: "textureSize",
};

function withVendors(name: string): string[] {
  return VENDORS.map((vendor) => name.replace(/(ARB|EXT|OES)$/, "") + vendor);
}

/** The modern name of a texture function, and the old ones that say which sampler they take. */
function textureNames({ name, parameters }: Overload, { action, projective, roles }: TextureCall): string[] {
  if (action === "queryLod") return ["textureQueryLod", "textureQueryLOD"];
  const offset = roles.includes("offsets") ? "Offsets" : roles.includes("offset") ? "Offset" : "";
  if (action !== "sample") return [(QUERY_NAMES[action] ?? name) + offset];
  const { shape } = parameters[0] as TextureType;
  const level = roles.includes("lod") ? "Lod" : roles.includes("dPdx") ? "Grad" : "";
  const manner = (projective ? "Proj" : "") + level + offset;
  const stem = (shape.shadow ? "shadow" : "texture") + shape.dimension + (shape.arrayed ? "Array" : "");
  return [`texture${manner}`, ...withVendors(stem + manner)];
}

function twinsOf(overload: Overload): Overload[] {
  const { name, texture, parameters } = overload;
  const names = texture === null ? withVendors(name === "truncate" ? "trunc" : name) : textureNames(overload, texture);
  return [...new Set([...names, name])]
    .flatMap(builtInOverloads)
    .filter(
      (twin) =>
        twin.parameters.length === parameters.length &&
        twin.parameters.every((type, index) => sameType(type, parameters[index])),
    );
}

/** The function that does the same in the target, without an extension or, if `byExtension`, with one. */
export function overloadIn(translation: Translation, overload: Overload, byExtension: boolean): Overload | undefined {
  // The commonest case, and much the cheapest.
  if (overload.requirement === "") return overload;
  return twinsOf(overload).find(({ requirement }) =>
    byExtension ? translation.canHave(requirement) : translation.has(requirement),
  );
}

/** `undefined` if the target has no such variable. */
export function variableNameIn(translation: Translation, name: string): string | undefined {
  const [plain] = withVendors(name);
  const names = [...withVendors(name), name, VULKAN_TWINS.get(plain) ?? name];
  const exists = (test: (requirement: string) => boolean): string | undefined =>
    names.find((each) => builtInForms(each).some(({ requirement }) => test(requirement)));
  return (
    exists((requirement) => translation.has(requirement)) ?? exists((requirement) => translation.canHave(requirement))
  );
}

import { Flag } from "../../lang/qualifiers.ts";
import { elementCount } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { Parser } from "./parser.ts";

/** The rules that a fragment shader's outputs must meet together. */

/** The way of writing colours that an output belongs to; a shader may use only one. */
function familyOf({ name, flags }: Variable): string | undefined {
  if (!(flags & Flag.BuiltIn)) return "declared";
  return /Frag(Color|Data)/.exec(name)?.[1];
}

function checkOneFamily(parser: Parser, outputs: readonly Variable[]): void {
  const wanted = parser.dialect.webgl ? Flag.Used : Flag.Written;
  const [first, ...others] = outputs.filter((output) => output.flags & wanted && familyOf(output) !== undefined);
  const rival = others.find((output) => familyOf(output) !== familyOf(first));
  if (rival === undefined) return;
  const place = parser.module.functions.find(({ globals }) => globals.has(rival)) ?? rival;
  parser.error("mixed-outputs", place, `a shader cannot write both \`${first.name}\` and \`${rival.name}\``);
}

function checkLocations(parser: Parser, outputs: readonly Variable[]): void {
  const { limits } = parser.dialect.device;
  const owners = new Map<string, Variable>();
  for (const output of outputs) {
    const { location = 0, index = 0 } = output.layout;
    const end = location + elementCount(output.type);
    const most = index === 0 ? limits.maxDrawBuffers : limits.maxDualSourceDrawBuffers;
    if (output.layout.location === undefined && outputs.length > 1) {
      if (parser.dialect.offers("EXT_blend_func_extended")) continue;
      parser.error("missing-layout", output, "with several outputs, each needs `layout(location = …)`");
    } else if (end > most) {
      parser.error("bad-layout", output, `location ${end - 1} is out of range: the device has ${most}`);
    } else {
      for (let slot = location; slot < end; slot++) {
        const owner = owners.get(`${slot} ${index}`);
        if (owner !== undefined)
          parser.error(
            "bad-layout",
            output,
            `location ${slot} is taken`,
            parser.reporter.note(owner, "by this output"),
          );
        owners.set(`${slot} ${index}`, output);
      }
    }
  }
}

export function checkFragmentOutputs(parser: Parser): void {
  const outputs = parser.module.globals.filter(({ storage }) => storage === "out");
  const declared = outputs.filter(({ flags }) => !(flags & Flag.BuiltIn));
  checkOneFamily(parser, outputs);
  if (parser.dialect.es) checkLocations(parser, declared);
  const fetched = parser.module.globals.find(({ name, layout }) => name === "gl_LastFragData" && !layout.noncoherent);
  if (fetched !== undefined)
    parser.require("EXT_shader_framebuffer_fetch", fetched, "a `gl_LastFragData` that is not `noncoherent`");
  const yuv = declared.find(({ layout }) => layout.yuv);
  if (yuv !== undefined && outputs.length > 1)
    parser.error("mixed-outputs", yuv, "a `yuv` output must be the only one");
}

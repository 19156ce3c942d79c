import type { Span } from "../../base/sources.ts";
import type { Layout } from "../../lang/qualifiers.ts";
import { Trait, type Type, UNSIZED } from "../../lang/types.ts";
import type { Parser } from "./parser.ts";

/** Streams and transform feedback, as far as one declaration decides them. */

/** An output's layout, over the stream and buffer that `layout(…) out;` has set. */
export function withOutputDefaults(parser: Parser, layout: Readonly<Layout>): Readonly<Layout> {
  const defaults = parser.defaults.out;
  return defaults.stream === undefined && defaults.xfb_buffer === undefined ? layout : { ...defaults, ...layout };
}

export function recordStride(parser: Parser, layout: Readonly<Layout>, span: Span): void {
  const { xfb_stride: stride, xfb_buffer: buffer = 0 } = layout;
  if (stride === undefined) return;
  const earlier = parser.module.feedbackStrides.get(buffer) ?? stride;
  if (earlier !== stride)
    parser.error("bad-layout", span, `buffer ${buffer} already has an \`xfb_stride\` of ${earlier}`);
  if (stride % 4 !== 0) parser.error("bad-layout", span, "`xfb_stride` must be a multiple of 4");
  parser.module.feedbackStrides.set(buffer, stride);
}

export function checkFeedback(parser: Parser, layout: Readonly<Layout>, type: Type, span: Span): void {
  recordStride(parser, layout, span);
  const offset = layout.xfb_offset;
  if (offset === undefined) return;
  const alignment = type.traits & Trait.Wide ? 8 : 4;
  if (offset % alignment !== 0)
    parser.error("bad-layout", span, `\`xfb_offset\` must be a multiple of ${alignment} here`);
  if (type.kind === "array" && type.length === UNSIZED)
    parser.error("bad-layout", span, "an array with an `xfb_offset` needs a size");
}

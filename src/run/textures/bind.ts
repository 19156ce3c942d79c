import { type BoundImage, type BoundTexture, UNBOUND } from "../../back/js/texture-request.ts";
import { Image } from "./image.ts";
import { SampledTexture } from "./sampled-texture.ts";
import type { ImageView, SamplerState, Texture, TextureLevel } from "./texture.ts";

function hasTexels(level: TextureLevel | undefined): boolean {
  return level !== undefined && level.texels.length > 0;
}

/** Cheap: it shares the texels, and so sees what is written to them later. */
export function bindTexture(texture: Texture, sampler: SamplerState): BoundTexture {
  return hasTexels(texture.levels[0]) ? new SampledTexture(texture, sampler) : UNBOUND;
}

export function bindImage(view: ImageView): BoundImage {
  return hasTexels(view.texture.levels[view.level]) ? new Image(view) : UNBOUND;
}

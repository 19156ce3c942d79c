import { resolve } from "node:path";
import { type Program, partsOf } from "../../api/program.ts";
import type { Reflection } from "../../link/reflection.ts";
import { isEngineFile } from "../../service/presets/names.ts";
import type { Variable } from "../../tree/nodes.ts";

/** `lights` for `lights[0].color`. */
export function rootOf(name: string): string {
  return name.replace(/[[.].*/, "");
}

/** A program's reflection without what an engine, or one of the files of `prelude`, declares and therefore sets. */
export function ownReflection(program: Program, prelude: readonly string[] = []): Reflection {
  const { reflection } = program;
  const linked = partsOf(program)?.linked;
  if (!linked) return reflection;
  const preludeFiles = new Set(prelude.map((path) => resolve(path)));
  const isOwn = ({ sources, start }: Variable): boolean => {
    const { name } = sources.fileAt(start);
    return !isEngineFile(name) && !preludeFiles.has(resolve(name));
  };
  const resources = linked.resources.filter(({ declarations }) => declarations.some(({ variable }) => isOwn(variable)));
  const inputs = linked.stages[0].module.globals.filter(isOwn);
  const names = new Set([...resources, ...inputs].map(({ name }) => name));
  const ownerOf = (name: string, blockIndex = -1): string => rootOf(reflection.uniformBlocks[blockIndex]?.name ?? name);
  return {
    ...reflection,
    attributes: reflection.attributes.filter(({ name }) => names.has(ownerOf(name))),
    uniforms: reflection.uniforms.filter(({ name, blockIndex }) => names.has(ownerOf(name, blockIndex))),
  };
}

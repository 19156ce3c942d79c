import type { CompiledStage } from "../../back/js/contract.ts";
import { wrongName } from "../arguments.ts";
import { followPath, readValue } from "../bindings/places.ts";
import { SlotPlace } from "../bindings/slots.ts";
import type { Value } from "../bindings/values.ts";
import type { Primitive } from "./assembly.ts";
import { type Port, portsOf } from "./ports.ts";

/** Transform feedback: records outputs of the last stage before the rasterizer, for each vertex of each primitive. */
export class Feedback {
  private readonly captures: { readonly path: string; readonly port: Port; readonly values: Value[] }[];

  /** A path is as GL names a captured varying: `color`, `Block.member`, `points[1]`. */
  constructor(stage: CompiledStage, paths: readonly string[]) {
    const ports = portsOf(stage, "out");
    const blank = new Float64Array(stage.outputs.size);
    this.captures = paths.map((path) => {
      const port = ports.find(({ name }) => path.startsWith(name) && !/\w/.test(path.charAt(name.length)));
      if (port === undefined) {
        const names = ports.map(({ name }) => name);
        throw wrongName(`the ${stage.stage} stage has no output`, path, names);
      }
      followPath(new SlotPlace(port.type, blank, port.slot), path, port.name.length);
      return { path, port, values: [] };
    });
  }

  record({ vertices, stream }: Primitive): void {
    for (const { path, port, values } of this.captures) {
      if ((port.layout.stream ?? 0) !== stream) continue;
      for (const vertex of vertices) {
        values.push(readValue(followPath(new SlotPlace(port.type, vertex, port.slot), path, port.name.length)));
      }
    }
  }

  get results(): Record<string, Value[]> {
    return Object.fromEntries(this.captures.map(({ path, values }) => [path, values]));
  }
}

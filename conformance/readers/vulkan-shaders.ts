/**
 * Our own Vulkan GLSL shaders, many to a file. Each starts at a line `=== NAME.STAGE valid` or `=== NAME.STAGE wrong`,
 * and is given `#version 450` unless it has a version.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ShaderSource, stageOfFile } from "./stages.ts";

export interface VulkanShader extends ShaderSource {
  readonly id: string;
  readonly place: string;
  readonly isValid: boolean;
}

export function readVulkanShaders(folder: string): VulkanShader[] {
  const names = readdirSync(folder).filter((name) => name.endsWith(".txt"));
  return names.sort().flatMap((name) => {
    const file = join(folder, name);
    const text = readFileSync(file, "utf8");
    const headers = [...text.matchAll(/^===(.*)\r?\n/gm)];
    return headers.map((header, index) => {
      const place = `${file}:${text.slice(0, header.index).split("\n").length}`;
      const [shaderName = "", verdict] = (header[1] ?? "").trim().split(" ");
      if (verdict !== "valid" && verdict !== "wrong") throw new Error(`${place}: expected "valid" or "wrong"`);
      const body = text.slice(header.index + header[0].length, headers[index + 1]?.index);
      return {
        id: `${name.slice(0, -".txt".length)}/${shaderName}`,
        place,
        isValid: verdict === "valid",
        stage: stageOfFile(shaderName),
        source: body.startsWith("#version") ? body : `#version 450\n${body}`,
      };
    });
  });
}

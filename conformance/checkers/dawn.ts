/** Dawn, Chromium's WebGPU, from npm. Pipelines are built from `layout` and nothing else, as a host would. */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { WgslLayout, WgslOutput } from "../../src/api/wgsl.ts";
import { program, type Requirement, repositoryRoot } from "../environment.ts";
import { VerdictCache } from "./verdict-cache.ts";

export type Translated = Pick<WgslOutput, "stages" | "layout">;

const manifest = join(repositoryRoot, "node_modules", "webgpu", "package.json");

export const dawn: Requirement = {
  name: "Dawn",
  path: existsSync(manifest) ? manifest : undefined,
  howToGet: "run npm install",
};

function findDriver(): string | undefined {
  const { path } = program("chromium");
  if (path === undefined) return undefined;
  const folder = dirname(realpathSync(path));
  const candidates = [folder, join(folder, "..", "lib", "chromium")];
  return candidates.map((each) => join(each, "vk_swiftshader_icd.json")).find(existsSync);
}

/** Dawn draws with the software driver that comes with Chromium. */
export const swiftShader: Requirement = {
  name: "Chromium's SwiftShader",
  path: findDriver(),
  howToGet: "run .ci/install-checkers, or put chromium on PATH",
};

/** A cache whose verdicts hold for this Dawn and this version of the checker's code. */
export function dawnCache<Verdict>(name: string, ...sources: URL[]): VerdictCache<Verdict> {
  const files = [manifest, new URL(import.meta.url), ...sources];
  return new VerdictCache(name, files.map((file) => readFileSync(file, "utf8")).join(""));
}

/** Dawn crashes if one of these is collected while its devices live. */
const instances = new Map<string, GPU>();
const devices = new Map<string, Promise<GPUDevice | string>>();

async function openDevice(
  backend: string,
  { requiredFeatures, requiredLimits }: WgslLayout,
): Promise<GPUDevice | string> {
  if (swiftShader.path !== undefined) process.env.VK_ICD_FILENAMES = swiftShader.path;
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals);
  const gpu = instances.get(backend) ?? create([`backend=${backend}`]);
  instances.set(backend, gpu);
  const adapter = await gpu.requestAdapter();
  if (adapter === null) throw new Error(`Dawn has no ${backend} adapter`);
  const features = requiredFeatures as GPUFeatureName[];
  return adapter.requestDevice({ requiredFeatures: features, requiredLimits }).catch((error: Error) => error.message);
}

/** A device with WebGPU's default limits and what the layout asks for; or why the adapter has none. */
export function deviceFor(backend: "null" | "vulkan", layout: WgslLayout): Promise<GPUDevice | string> {
  const key = JSON.stringify([backend, layout.requiredFeatures, layout.requiredLimits]);
  const device = devices.get(key) ?? openDevice(backend, layout);
  devices.set(key, device);
  return device;
}

const ATTRIBUTE_BYTES = 16;

function kindOf(type: string): "uint" | "sint" | "unorm" {
  return type.startsWith("u") ? "uint" : type.startsWith("i") ? "sint" : "unorm";
}

function moduleOf(device: GPUDevice, code: string, modules: GPUShaderModule[]): GPUProgrammableStage {
  modules.push(device.createShaderModule({ code }));
  return { module: modules[modules.length - 1], entryPoint: "main" };
}

export interface Pipeline<Kind> {
  readonly pipeline: Kind;
  readonly groups: readonly GPUBindGroupLayout[];
  readonly modules: readonly GPUShaderModule[];
}

function pipelineLayout(device: GPUDevice, { bindGroups }: WgslLayout): [GPUPipelineLayout, GPUBindGroupLayout[]] {
  const groups = bindGroups.map((entries) => device.createBindGroupLayout({ entries }));
  return [device.createPipelineLayout({ bindGroupLayouts: groups }), groups];
}

export function computePipeline(device: GPUDevice, { stages, layout }: Translated): Pipeline<GPUComputePipeline> {
  const modules: GPUShaderModule[] = [];
  const [bindings, groups] = pipelineLayout(device, layout);
  const compute = moduleOf(device, stages.compute ?? "", modules);
  return { pipeline: device.createComputePipeline({ layout: bindings, compute }), groups, modules };
}

/** All attributes lie in one buffer, 16 bytes each, in the order of the layout. There is always a depth buffer. */
export function renderPipeline(
  device: GPUDevice,
  { stages, layout }: Translated,
  targets: (GPUColorTargetState | null)[],
  topology: GPUPrimitiveTopology = "triangle-list",
): Pipeline<GPURenderPipeline> {
  const modules: GPUShaderModule[] = [];
  const [bindings, groups] = pipelineLayout(device, layout);
  const attributes = layout.attributes.map(({ location, format }, index) => ({
    shaderLocation: location,
    format,
    offset: index * ATTRIBUTE_BYTES,
  }));
  const buffers = attributes.length === 0 ? [] : [{ arrayStride: attributes.length * ATTRIBUTE_BYTES, attributes }];
  const pipeline = device.createRenderPipeline({
    layout: bindings,
    vertex: { ...moduleOf(device, stages.vertex ?? "", modules), buffers },
    fragment: stages.fragment === undefined ? undefined : { ...moduleOf(device, stages.fragment, modules), targets },
    primitive: { topology },
    depthStencil: { format: "depth32float", depthWriteEnabled: false, depthCompare: "always" },
  });
  return { pipeline, groups, modules };
}

function targetsOf({ outputs, requiredFeatures }: WgslLayout): (GPUColorTargetState | null)[] {
  const targets: (GPUColorTargetState | null)[] = [];
  const isDual = requiredFeatures.includes("dual-source-blending");
  const blend: GPUBlendState = { color: { dstFactor: "src1" as GPUBlendFactor }, alpha: {} };
  for (const { location, type } of outputs) {
    while (targets.length <= location) targets.push(null);
    targets[location] = { format: `r8${kindOf(type)}`, blend: isDual && kindOf(type) === "unorm" ? blend : undefined };
  }
  return targets;
}

/** Every error and warning that the work and its shader modules cause. The work must not wait for anything. */
export async function messagesOf(device: GPUDevice, work: () => readonly GPUShaderModule[]): Promise<string[]> {
  device.pushErrorScope("internal");
  device.pushErrorScope("validation");
  const modules = work();
  const errors = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  const reports = await Promise.all(modules.map((module) => module.getCompilationInfo()));
  const notes = reports.flatMap(({ messages }) =>
    messages.map((each) => `${each.lineNum}: ${each.type}: ${each.message}`),
  );
  return [...notes, ...errors.flatMap((error) => error?.message ?? [])];
}

async function validate(translated: Translated): Promise<string[]> {
  const { stages, layout } = translated;
  // The null back end needs no driver, but offers only the default limits.
  const hasLimits = Object.keys(layout.requiredLimits).length > 0;
  const device = await deviceFor(hasLimits ? "vulkan" : "null", layout);
  if (typeof device === "string") return [`no device: ${device}`];
  return messagesOf(device, () => {
    const hasEntry = Object.values(stages).every((code) => /\bfn main\(/.test(code));
    if (hasEntry && stages.compute !== undefined) return computePipeline(device, translated).modules;
    if (hasEntry && stages.vertex !== undefined) return renderPipeline(device, translated, targetsOf(layout)).modules;
    pipelineLayout(device, layout);
    return Object.values(stages).map((code) => device.createShaderModule({ code }));
  });
}

let validations: VerdictCache<string[]> | undefined;

/** Empty if the program makes a pipeline, or without a vertex stage a module, with no message at all. */
export function validateOnDawn({ stages, layout }: Translated): Promise<string[]> {
  validations ??= dawnCache("dawn-validation");
  return validations.through(JSON.stringify([stages, layout]), () => validate({ stages, layout }));
}

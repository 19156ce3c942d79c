import { compile, formatDiagnostics, link } from "tepui";
import { createUniformWriter, toWgsl } from "tepui/wgsl";
import { fragment, tiles, triangle, vertex } from "./scene.js";

/** Gives the WGSL, and a function that draws a frame. */
export async function startWebGpu(canvas) {
  const program = link([compile(vertex, { stage: "vertex" }), compile(fragment, { stage: "fragment" })]);
  // A canvas shows its first row at the top. To draw into a texture, leave `coordinates` out.
  const { ok, diagnostics, stages, layout } = toWgsl(program, { coordinates: "canvas" });
  if (!ok) throw new Error(formatDiagnostics(diagnostics));

  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("This browser has no WebGPU.");
  const { requiredFeatures, requiredLimits } = layout;
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = canvas.getContext("webgpu");
  context.configure({ device, format });

  const groupLayout = device.createBindGroupLayout({ entries: layout.bindGroups[0] });
  const [position] = layout.attributes;
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [groupLayout] }),
    vertex: {
      module: device.createShaderModule({ code: stages.vertex }),
      buffers: [
        { arrayStride: 8, attributes: [{ shaderLocation: position.location, format: position.format, offset: 0 }] },
      ],
    },
    fragment: { module: device.createShaderModule({ code: stages.fragment }), targets: [{ format }] },
  });

  const createBuffer = (size, usage) => device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
  const vertices = createBuffer(triangle.byteLength, GPUBufferUsage.VERTEX);
  device.queue.writeBuffer(vertices, 0, triangle);

  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [2, 2], format: "rgba8unorm", usage });
  device.queue.writeTexture({ texture }, tiles, { bytesPerRow: 8 }, [2, 2]);

  const writer = createUniformWriter(layout);
  const [bytes] = writer.buffers;
  const buffer = createBuffer(bytes.data.byteLength, GPUBufferUsage.UNIFORM);
  const [{ binding, samplerBinding }] = layout.textures;
  const group = device.createBindGroup({
    layout: groupLayout,
    entries: [
      { binding: bytes.binding, resource: { buffer } },
      { binding, resource: texture.createView() },
      { binding: samplerBinding, resource: device.createSampler({ addressModeU: "repeat", addressModeV: "repeat" }) },
    ],
  });

  const draw = (uniforms) => {
    writer.set({ ...uniforms, gl_TargetHeight: canvas.height });
    device.queue.writeBuffer(buffer, 0, bytes.data);
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.setVertexBuffer(0, vertices);
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
  return { stages, draw };
}

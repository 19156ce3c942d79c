/** From the repository's root: `npm run build`, then `npx vite examples/webgpu`. */
import { fragment, uniformsAt, vertex } from "./scene.js";
import { startWebGl } from "./webgl.js";
import { startWebGpu } from "./webgpu.js";

const element = (id) => document.getElementById(id);
const drawers = [startWebGl(element("webgl"))];
element("glsl").textContent = `${vertex}\n${fragment}`;

startWebGpu(element("webgpu")).then(
  ({ stages, draw }) => {
    element("wgsl").textContent = `${stages.vertex}\n${stages.fragment}`;
    drawers.push(draw);
  },
  (error) => {
    element("wgsl").textContent = error.message;
  },
);

requestAnimationFrame(function frame(milliseconds) {
  for (const draw of drawers) draw(uniformsAt(milliseconds / 1000));
  requestAnimationFrame(frame);
});

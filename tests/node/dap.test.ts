import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { expect, onTestFinished, test } from "vitest";
import { commandPath, project, useCommandLine } from "../support/cli.ts";

useCommandLine();

const FILES = {
  "light.glsl": `struct Light { vec3 color; float power; };
float weigh(Light light) {
  return light.color.g * light.power;
}`,
  "a.frag": `precision highp float;
#include "light.glsl"
uniform Light lights[2];
void main() {
  float sum = 0.0;
  for (int i = 0; i < 2; i++) {
    sum += weigh(lights[i]);
  }
  gl_FragColor = vec4(sqrt(-sum));
}`,
};
const lights = [
  { color: [0, 2, 0], power: 3 },
  { color: [0, 5, 0], power: 7 },
];
const threadId = 1;

async function connect() {
  // The client runs `RUNTIME EXECUTABLE`, so the command's file is the runtime's first argument.
  const { folder } = project({
    ...FILES,
    "dap.mjs": `process.argv.push("dap"); await import(${JSON.stringify(`file://${commandPath}`)});`,
  });
  const client = new DebugClient(process.execPath, join(folder, "dap.mjs"), "tepui");
  client.defaultTimeout = 60_000;
  await client.start();
  onTestFinished(() => client.stop());
  const place = async () => {
    const { stackFrames } = (await client.stackTraceRequest({ threadId })).body;
    return stackFrames.map(({ source, line }) => `${source.name}:${line}`).join(" ");
  };
  const after = async (request) => {
    const [{ body }] = await Promise.all([client.waitForEvent("stopped"), client[`${request}Request`]({ threadId })]);
    return `${body.reason} ${await place()}`;
  };
  const evaluate = async (expression, frameId = 1) =>
    (await client.evaluateRequest({ expression, frameId })).body.result;
  return { client, folder, after, evaluate };
}

test("a client sets a breakpoint, steps both ways and reads a struct", async () => {
  const { client, folder, after, evaluate } = await connect();
  const source = { path: join(folder, "light.glsl") };
  await client.hitBreakpoint({ program: "a.frag", cwd: folder, uniforms: { lights } }, { ...source, line: 3 });

  const variablesOf = async ({ variablesReference }) =>
    (await client.variablesRequest({ variablesReference })).body.variables;
  const { scopes } = (await client.scopesRequest({ frameId: 1 })).body;
  expect(scopes.map(({ name }) => name)).toEqual(["Locals", "Inputs", "Outputs", "Uniforms"]);
  const [light] = await variablesOf(scopes[0]);
  expect(light).toMatchObject({ name: "light", type: "Light" });
  expect(await variablesOf(light)).toMatchObject([
    { name: "color", value: "vec3(0.0, 2.0, 0.0)", type: "highp vec3", evaluateName: "light.color" },
    { name: "power", value: "3.0" },
  ]);
  expect(await evaluate("gl_FragCoord.xy")).toBe("vec2(256.5, 256.5)");

  expect(await after("stepOut")).toBe("step a.frag:6");
  expect(await evaluate("sum")).toBe("6.0");
  await client.setBreakpointsRequest({ source, breakpoints: [] });
  expect(await after("stepBack")).toBe("step a.frag:7");
  expect(await evaluate("sum")).toBe("0.0");
  expect(await after("stepIn")).toBe("step light.glsl:2 a.frag:7");

  const breakpoints = [
    { line: 3, condition: "light.power > 5" },
    { line: 3, condition: "{nope}" },
  ];
  const set = await client.setBreakpointsRequest({ source, breakpoints });
  expect(set.body.breakpoints.map(({ verified }) => verified)).toEqual([true, false]);
  await client.setExceptionBreakpointsRequest({ filters: ["non-finite"] });
  expect(await after("continue")).toBe("breakpoint light.glsl:3 a.frag:7");
  expect(await evaluate("i", 2)).toBe("1");
  expect(await after("continue")).toBe("exception a.frag:9");
  expect(await evaluate("why sum")).toContain("lights[1].power = 7.0  (from outside)");
  await expect(evaluate("nope")).rejects.toThrow("there is no variable `nope`");
  expect(await after("reverseContinue")).toBe("breakpoint light.glsl:3 a.frag:7");
  expect(await after("next")).toBe("step light.glsl:4 a.frag:7");

  await client.setExceptionBreakpointsRequest({ filters: [] });
  expect(await after("continue")).toBe("end a.frag:10");
  await Promise.all([client.waitForEvent("terminated"), client.continueRequest({ threadId })]);
}, 120_000);

test("a wrong launch says why, and a capture brings its own source", async () => {
  const { client, folder, after } = await connect();
  await client.initializeRequest();
  await expect(client.stackTraceRequest({ threadId })).rejects.toThrow("no shader has been launched");
  await expect(client.launchRequest({ program: "b.frag", cwd: folder })).rejects.toThrow("cannot find");
  await expect(client.launchRequest({ program: "a.frag", cwd: folder, pixel: [600, 0] })).rejects.toThrow("`pixel[0]`");
  await expect(client.launchRequest({})).rejects.toThrow("`program` must be");

  const program = fileURLToPath(new URL("../capture/version-1.tepuicap", import.meta.url));
  await client.launchRequest({ program, stopOnEntry: true });
  expect(await after("configurationDone")).toBe("entry capture.frag:6");
  const [{ source }] = (await client.stackTraceRequest({ threadId })).body.stackFrames;
  const { content } = (await client.sourceRequest({ source, sourceReference: source.sourceReference })).body;
  expect(content.split("\n")[5]).toBe("void main() {");
}, 120_000);

/** The example app, installed with the packed package, as a developer meets it in a browser. */
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { PNG } from "pngjs";
import type * as Vite from "vite";
import { chromium, openPage } from "../../checkers/chromium.ts";
import { program, repositoryRoot } from "../../environment.ts";
import { fail, failOnAny, type Outcome, pass, type Suite } from "../../harness/suite.ts";
import { execute, install, lastingFolder, packedTarball } from "./installed.ts";

const EXAMPLE = join(repositoryRoot, "examples", "vite-three");
const PALETTE = join("src", "shaders", "palette.glsl");
const PATIENCE = 60_000;
const SIDE = 64;

const palette = (): string => readFileSync(join(EXAMPLE, PALETTE), "utf8");
const redPalette = (): string => palette().replace(/vec3\([\d., ]+\)/g, "vec3(0.8, 0.0, 0.0)");
const misspeltPalette = (): string => palette().replace("mix(SEA, LAND", "mix(SEA, LNAD");

let appFolder: string | undefined;

function installedApp(): string {
  if (appFolder === undefined) {
    const folder = lastingFolder();
    cpSync(EXAMPLE, folder, { recursive: true, filter: (path) => !/(node_modules|package-lock\.json)$/.test(path) });
    install(folder, "--save-dev", packedTarball());
    appFolder = folder;
  }
  writeFileSync(join(appFolder, PALETTE), palette());
  return appFolder;
}

function viteOf(folder: string): Promise<typeof Vite> {
  return import(pathToFileURL(createRequire(join(folder, "package.json")).resolve("vite")).href);
}

/** The channels that lead in at least 2% of the picture: the sea is blue and the land green. */
async function coloursOn(page: Page): Promise<string> {
  const { data } = PNG.sync.read(await page.screenshot());
  const counts = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    const channels = [...data.subarray(at, at + 3)];
    const [most, next] = [...channels].sort((a, b) => b - a);
    if (most > next + 30) counts[channels.indexOf(most)]++;
  }
  return ["red", "green", "blue"].filter((_, channel) => counts[channel] > 0.02 * SIDE * SIDE).join(" and ");
}

async function waitForColours(page: Page, wanted: string): Promise<void> {
  let seen = "";
  for (const start = Date.now(); Date.now() - start < PATIENCE; await page.waitForTimeout(100)) {
    // A screenshot fails while the page reloads.
    seen = await coloursOn(page).catch(() => seen);
    if (seen === wanted) return;
  }
  throw new Error(`the picture is ${seen || "blank"}, not ${wanted}`);
}

interface Server {
  readonly resolvedUrls: Vite.ResolvedServerUrls | null;
  close(): Promise<void>;
}

async function visit(server: Server, use: (page: Page) => Promise<Outcome>): Promise<Outcome> {
  let page: Page | undefined;
  try {
    page = await openPage("// The app brings its own script.");
    page.setDefaultTimeout(PATIENCE);
    await page.setViewportSize({ width: SIDE, height: SIDE });
    // Drawing on the CPU at the screen's rate would starve the server.
    await page.addInitScript("requestAnimationFrame = (draw) => setTimeout(() => draw(0), 100)");
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    return await use(page);
  } finally {
    await page?.close();
    await server.close();
  }
}

async function builds(): Promise<Outcome> {
  const root = installedApp();
  // A dev server that ran in this process has set it, and the build would inherit it.
  delete process.env.NODE_ENV;
  execute(root, "npm", "run", "build");
  const assets = join(root, "dist", "assets");
  const code = readdirSync(assets)
    .map((name) => readFileSync(join(assets, name), "utf8"))
    .join("");
  if (!code.includes("const vec3 SEA=vec3(")) return fail("the built app lacks the minified include");
  const server = await (await viteOf(root)).preview({ root, logLevel: "silent", preview: { port: 0 } });
  return visit(server, async (page) => {
    await waitForColours(page, "green and blue");
    return pass;
  });
}

async function inDevServer(
  first: string,
  use: (page: Page, save: (text: string) => void) => Promise<Outcome>,
): Promise<Outcome> {
  const root = installedApp();
  const save = (text: string): void => writeFileSync(join(root, PALETTE), text);
  save(first);
  const server = await (await viteOf(root)).createServer({ root, logLevel: "silent", server: { port: 0 } });
  await server.listen();
  return visit(server, (page) => use(page, save));
}

function updates(): Promise<Outcome> {
  return inDevServer(palette(), async (page, save) => {
    await waitForColours(page, "green and blue");
    await page.evaluate("window.isSamePage = true");
    save(redPalette());
    await waitForColours(page, "red");
    return (await page.evaluate("window.isSamePage")) === true ? pass : fail("the page was reloaded");
  });
}

/** The overlay names the typo, and goes when that is mended. */
async function checkOverlay(page: Page, save: (text: string) => void): Promise<Outcome> {
  const textOf = async (part: string): Promise<string> => (await page.textContent(`vite-error-overlay ${part}`)) ?? "";
  const expected = [
    [".file", "palette.glsl:5:19"],
    [".message-body", "there is no variable `LNAD`"],
    [".frame", "return mix(SEA, LNAD"],
  ];
  const faults: string[] = [];
  for (const [part, wanted] of expected) {
    const text = await textOf(part);
    if (!text.includes(wanted)) faults.push(`the overlay's ${part} is "${text}", without "${wanted}"`);
  }
  save(redPalette());
  await page.waitForSelector("vite-error-overlay", { state: "detached" });
  await waitForColours(page, "red");
  return failOnAny(faults);
}

function showsTypo(): Promise<Outcome> {
  return inDevServer(palette(), async (page, save) => {
    await waitForColours(page, "green and blue");
    save(misspeltPalette());
    return checkOverlay(page, save);
  });
}

const CHECKS: Readonly<Record<string, () => Promise<Outcome>>> = {
  // First, since a sample runs only this one, and it takes in the most.
  typo: showsTypo,
  builds,
  updates,
  "typo-at-start": () => inDevServer(misspeltPalette(), checkOverlay),
};

export const viteApp: Suite = {
  name: "vite-app",
  description: "the example with Vite and three.js draws, follows an edited include, and shows a typo at its line",
  target: { percent: 100 },
  checkers: [program("npm"), chromium],
  sampleEvery: 4,
  tests: () => Object.entries(CHECKS).map(([id, run]) => ({ id, run, show: palette })),
};

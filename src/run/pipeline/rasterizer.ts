import type { CompiledStage } from "../../back/js/contract.ts";
import type { Primitive, Vertex } from "./assembly.ts";
import { Clipper, type Corner, clip, isInside } from "./clip.ts";
import type { FragmentShading } from "./fragment.ts";
import type { Framebuffer } from "./framebuffer.ts";
import { Outputs, type Port } from "./ports.ts";
import { GUARD_BAND, type Point, scanBox, scanLine, scanTriangle, snap } from "./scan.ts";
import { type DrawState, intersection, type Rectangle } from "./state.ts";
import type { Surface } from "./varyings.ts";
import { Weights, type WindowVertex } from "./weights.ts";

const LEGACY_COLORS = ["gl_FrontColor", "gl_BackColor", "gl_FrontSecondaryColor", "gl_BackSecondaryColor"];
const MAX_POINT_SIZE = 1024;

interface Viewport extends Rectangle {
  readonly index: number;
  /** How many times its size the guard band is. */
  readonly guard: number;
  /** The pixels that may be written. */
  readonly bounds: Rectangle;
}

/** Takes primitives in clip space, and has the pixels that they cover shaded. */
export class Rasterizer {
  private readonly state: DrawState;
  private readonly fragments: FragmentShading;
  private readonly clipper: Clipper;
  private readonly layers: number;
  private readonly viewports: readonly Viewport[];
  private readonly pointSize: Port | undefined;
  private readonly layer: Port | undefined;
  private readonly viewportIndex: Port | undefined;
  private readonly viewportMask: Port | undefined;
  private readonly colors: readonly Port[];

  constructor(previous: CompiledStage, state: DrawState, framebuffer: Framebuffer, fragments: FragmentShading) {
    this.state = state;
    this.fragments = fragments;
    this.clipper = new Clipper(previous, state);
    this.layers = framebuffer.layers;
    const writable = state.scissor ? intersection(framebuffer.area, state.scissor) : framebuffer.area;
    this.viewports = state.viewports.map((viewport, index) => {
      const guard = Math.max(GUARD_BAND / Math.max(viewport.width, viewport.height, 1), 1);
      return { ...viewport, index, guard, bounds: intersection(writable, viewport) };
    });
    const outputs = new Outputs(previous);
    this.pointSize = state.programPointSize ? outputs.find("gl_PointSize") : undefined;
    this.layer = outputs.find("gl_Layer");
    this.viewportIndex = outputs.find("gl_ViewportIndex");
    this.viewportMask = outputs.find("gl_ViewportMask");
    this.colors = outputs.ports.filter((port) => LEGACY_COLORS.includes(port.name));
  }

  draw(primitive: Primitive): void {
    const { vertices, provoking, id } = primitive;
    if (this.clipper.isCulled(vertices)) return;
    for (const vertex of vertices) this.clampColors(vertex);
    this.clampColors(provoking);
    for (const viewport of this.viewportsOf(provoking)) {
      let layer = this.layer === undefined ? 0 : provoking[this.layer.slot];
      if (this.layer?.layout.viewport_relative) layer += viewport.index;
      if (!(layer >= 0 && layer < this.layers)) layer = 0;
      const surface = { vertices, provoking, id, layer, viewport: viewport.index, frontFacing: true, sprite: null };
      if (vertices.length === 1) this.drawPoint(surface, viewport);
      else if (vertices.length === 2) this.drawLine(surface, viewport);
      else this.drawTriangle(surface, viewport);
    }
  }

  private clampColors(vertex: Vertex): void {
    for (const { slot } of this.colors) {
      for (let at = slot; at < slot + 4; at++) vertex[at] = Math.min(Math.max(vertex[at], 0), 1);
    }
  }

  private viewportsOf(provoking: Vertex): readonly Viewport[] {
    if (this.viewportMask !== undefined) {
      const mask = provoking[this.viewportMask.slot];
      return this.viewports.filter(({ index }) => (mask & (1 << index)) !== 0);
    }
    const index = this.viewportIndex === undefined ? 0 : provoking[this.viewportIndex.slot];
    return [this.viewports[index] ?? this.viewports[0]];
  }

  private cornersOf(surface: Surface, viewport: Viewport): Corner[] | null {
    const corners = surface.vertices.map((vertex) => this.clipper.cornerOf(vertex, viewport.guard));
    return corners.every((corner) => corner !== null) ? corners : null;
  }

  /** Snapped like the pixels that it covers, where it has a place in the window at all. */
  private toWindow(corner: Corner, viewport: Viewport): WindowVertex {
    const { 0: x, 1: y, 2: clipZ, 3: w } = corner;
    const z = this.state.nearClip === 0 ? clipZ : (clipZ + w) / 2;
    if (w > 0) {
      const point = toPixels(corner, viewport);
      return { x: point.x * w, y: point.y * w, z, w };
    }
    return {
      x: viewport.x * w + ((x + w) * viewport.width) / 2,
      y: viewport.y * w + ((y + w) * viewport.height) / 2,
      z,
      w,
    };
  }

  private drawPoint(surface: Surface, viewport: Viewport): void {
    const corners = this.cornersOf(surface, viewport);
    if (corners === null || !isInside(corners[0])) return;
    const written = this.pointSize === undefined ? 1 : surface.vertices[0][this.pointSize.slot];
    const size = written > 1 ? Math.min(written, MAX_POINT_SIZE) : 1;
    const { x, y } = toPixels(corners[0], viewport);
    this.fragments.begin({ ...surface, sprite: { x, y, size } }, Weights.ofPoint(this.toWindow(corners[0], viewport)));
    scanBox(
      { x: x - size / 2, y: y - size / 2 },
      { x: x + size / 2, y: y + size / 2 },
      viewport.bounds,
      this.fragments,
    );
  }

  private drawLine(surface: Surface, viewport: Viewport): void {
    const corners = this.cornersOf(surface, viewport);
    if (corners === null) return;
    const [from, to] = clip(corners).map((corner) => toPixels(corner, viewport));
    if (to === undefined) return;
    const [a, b] = corners.map((corner) => this.toWindow(corner, viewport));
    this.fragments.begin(surface, Weights.ofLine(a, b, to.x - from.x, to.y - from.y));
    scanLine(from, to, viewport.bounds, this.fragments);
  }

  private drawTriangle(unoriented: Surface, viewport: Viewport): void {
    const { state, fragments } = this;
    const corners = this.cornersOf(unoriented, viewport);
    if (corners === null) return;
    const [a, b, c] = corners.map((corner) => this.toWindow(corner, viewport));
    const weights = Weights.ofTriangle(a, b, c);
    const frontFacing = weights.turn > 0 === (state.frontFace === "ccw");
    if (state.cull === (frontFacing ? "front" : "back")) return;
    const surface = frontFacing ? unoriented : { ...unoriented, frontFacing };

    if (state.polygonMode === "line" || state.polygonMode === "point") {
      for (const [index, vertex] of surface.vertices.entries()) {
        if (state.polygonMode === "point") this.drawPoint({ ...surface, vertices: [vertex] }, viewport);
        else this.drawLine({ ...surface, vertices: [vertex, surface.vertices[(index + 1) % 3]] }, viewport);
      }
      return;
    }
    const points = clip(corners).map((corner) => toPixels(corner, viewport));
    if (weights.turn === 0 || points.length < 3) return;
    fragments.begin(surface, weights);
    if (state.polygonMode === "rectangle") {
      scanBox(extreme(points, Math.min), extreme(points, Math.max), viewport.bounds, fragments);
      return;
    }
    for (let index = 2; index < points.length; index++) {
      scanTriangle([points[0], points[index - 1], points[index]], viewport.bounds, fragments);
    }
  }
}

function toPixels({ 0: x, 1: y, 3: w }: Corner, viewport: Rectangle): Point {
  return {
    x: snap(viewport.x + ((x / w + 1) * viewport.width) / 2),
    y: snap(viewport.y + ((y / w + 1) * viewport.height) / 2),
  };
}

function extreme(points: readonly Point[], pick: (...values: number[]) => number): Point {
  return { x: pick(...points.map((point) => point.x)), y: pick(...points.map((point) => point.y)) };
}

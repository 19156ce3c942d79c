/** The canvas, and the choosing of a pixel on it by pointer or by keyboard. */
import { element } from "../dom.ts";
import { shortNumber } from "../text.ts";
import { type Frame, valuesAt } from "./frame.ts";

/** From the bottom left. */
export type Pixel = readonly [x: number, y: number];

export interface ScreenListener {
  onPick(pixel: Pixel): void;
  /** As Shadertoy's `iMouse`, in fractions of the picture. */
  onDrag(mouse: number[]): void;
}

const DRAG_DISTANCE = 5;
const ARROWS = new Map<string, Pixel>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

export class Screen {
  readonly root: HTMLElement;
  /** The pixel under the pointer, or else the marked one, and its value. */
  readonly readout = element("span", { class: "readout" });
  private readonly canvas = element("canvas");
  private readonly marker = element("div", { class: "marker", hidden: true });
  private readonly listener: ScreenListener;
  private width = 1;
  private height = 1;
  private frame: Frame | null = null;
  private marked: Pixel | null = null;
  private hovered: Pixel | null = null;
  private press: { event: PointerEvent; isDrag: boolean } | null = null;

  constructor(listener: ScreenListener) {
    this.listener = listener;
    const label = "The picture. Arrow keys choose a pixel, and Enter steps through it.";
    const attributes = { class: "screen", role: "application", tabindex: 0, "aria-label": label };
    this.root = element("div", attributes, this.canvas, this.marker);
    this.root.onpointerdown = (event) => this.onPress(event);
    this.root.onpointermove = (event) => this.onMove(event);
    this.root.onpointerup = (event) => this.onRelease(event);
    this.root.onpointerleave = () => this.onLeave();
    this.root.addEventListener("keydown", (event) => this.onKey(event));
  }

  resize(width: number, height: number): void {
    this.width = width;
    this.height = height;
    this.root.style.setProperty("--aspect", String(width / height));
    this.hovered = null;
    this.mark(null);
  }

  show(frame: Frame): void {
    const { image } = frame;
    this.frame = frame;
    this.canvas.width = image.width;
    this.canvas.height = image.height;
    this.canvas.getContext("2d")?.putImageData(image, 0, 0);
    this.canvas.classList.toggle("enlarged", image.width === this.width && this.root.clientWidth > 1.5 * this.width);
    this.updateReadout();
  }

  clear(): void {
    this.frame = null;
    this.canvas.width = 1;
    this.updateReadout();
  }

  mark(pixel: Pixel | null): void {
    this.marked = pixel;
    this.marker.hidden = pixel === null;
    const [x, y] = this.fractionsOf(pixel ?? [0, 0]);
    this.marker.style.left = `${100 * x}%`;
    this.marker.style.top = `${100 * (1 - y)}%`;
    this.updateReadout();
  }

  pixelAt(x: number, y: number): Pixel {
    const along = (fraction: number, size: number): number =>
      Math.min(Math.max(Math.floor(fraction * size), 0), size - 1);
    return [along(x, this.width), along(y, this.height)];
  }

  private fractionsOf([x, y]: Pixel): [x: number, y: number] {
    return [(x + 0.5) / this.width, (y + 0.5) / this.height];
  }

  private pixelUnder({ clientX, clientY }: PointerEvent): Pixel {
    const { left, bottom, width, height } = this.root.getBoundingClientRect();
    return this.pixelAt((clientX - left) / width, (bottom - clientY) / height);
  }

  private updateReadout(): void {
    const pixel = this.hovered ?? this.marked;
    if (pixel === null || this.frame === null) {
      this.readout.textContent = "";
      return;
    }
    const values = valuesAt(this.frame, ...this.fractionsOf(pixel));
    this.readout.textContent = `${pixel.join(", ")} → ${values?.map(shortNumber).join(", ") ?? "not reached"}`;
  }

  private onPress(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.press = { event, isDrag: false };
    this.root.setPointerCapture(event.pointerId);
  }

  private drag(from: PointerEvent, to: PointerEvent, sign: number): void {
    const [x, y] = this.fractionsOf(this.pixelUnder(from));
    this.listener.onDrag([...this.fractionsOf(this.pixelUnder(to)), sign * x, -y]);
  }

  private onMove(event: PointerEvent): void {
    this.hovered = this.pixelUnder(event);
    this.updateReadout();
    const { press } = this;
    if (press === null) return;
    press.isDrag ||= Math.hypot(event.x - press.event.x, event.y - press.event.y) > DRAG_DISTANCE;
    if (press.isDrag) this.drag(press.event, event, 1);
  }

  private onRelease(event: PointerEvent): void {
    if (this.press?.isDrag) this.drag(this.press.event, event, -1);
    else if (this.press !== null) this.listener.onPick(this.pixelUnder(event));
    this.press = null;
  }

  private onLeave(): void {
    this.hovered = null;
    this.press = null;
    this.updateReadout();
  }

  private onKey(event: KeyboardEvent): void {
    const pixel = this.marked ?? this.pixelAt(0.5, 0.5);
    if (event.key === "Enter") this.listener.onPick(pixel);
    const arrow = ARROWS.get(event.key);
    if (arrow === undefined) return;
    event.preventDefault();
    const distance = event.shiftKey ? 10 : 1;
    this.hovered = null;
    this.mark(this.pixelAt(...this.fractionsOf([pixel[0] + distance * arrow[0], pixel[1] + distance * arrow[1]])));
  }
}

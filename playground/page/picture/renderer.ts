/** Draws on the CPU in several workers: small enough to keep up, and then at full size once nothing changes. */
import type { Diagnostic } from "../../../src/api/index.ts";
import type { Inputs, Project, WatchPoint } from "../../model.ts";
import type { Band } from "../../worker/bands.ts";
import { messageOf } from "../notice.ts";
import { Remote } from "../remote.ts";
import { coalesced } from "../timing.ts";
import { colorImage, type Frame, joinBands } from "./frame.ts";

export interface Job {
  readonly project: Project;
  readonly inputs: Inputs;
  readonly point: WatchPoint | null;
  readonly canShrink: boolean;
  /** Another job follows this one, so a full-size picture is not worth starting. */
  readonly isMoving: boolean;
}

export interface RenderListener {
  onFrame(frame: Frame, job: Job): void;
  onFault(fault: Diagnostic | string, job: Job): void;
}

const SCALES = [1 / 16, 1 / 8, 3 / 16, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 1];
const FIRST_SCALE = 1 / 8;
/** At full size. Half the size may take twice as long, since a blurred picture is worse than a jerky one. */
const FRAME_MILLISECONDS = 50;
/** A picture that is out of date can be given up only between bands. */
const BAND_MILLISECONDS = 120;
const MOST_WORKERS = 8;

export class Renderer {
  private readonly listener: RenderListener;
  private readonly workers: Remote[];
  private readonly start = coalesced((isStale) => this.run(this.job as Job, isStale));
  private job: Job | null = null;
  private millisecondsPerPixel: number | null = null;

  constructor(listener: RenderListener) {
    this.listener = listener;
    const length = Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), MOST_WORKERS);
    this.workers = Array.from({ length }, () => new Remote());
  }

  request(job: Job): void {
    const previous = this.job;
    this.job = job;
    if (previous !== null && !this.isWanted(previous)) for (const worker of this.workers) worker.abandon();
    this.start();
  }

  /** For another shader, whose speed is not known. */
  forgetSpeed(): void {
    this.millisecondsPerPixel = null;
  }

  /** A picture with older inputs is still worth showing, but not one of another shader or watch. */
  private isWanted({ project, point }: Job): boolean {
    return project === this.job?.project && point === this.job.point;
  }

  private quickScale({ inputs: { width, height }, canShrink }: Job): number {
    const cost = this.millisecondsPerPixel;
    if (!canShrink) return 1;
    if (cost === null) return FIRST_SCALE;
    return SCALES.findLast((scale) => cost * width * height * scale ** 2 <= FRAME_MILLISECONDS / scale) ?? SCALES[0];
  }

  private async run(job: Job, isStale: () => boolean): Promise<void> {
    try {
      let scale = this.quickScale(job);
      let isDrawn = await this.draw(job, scale, () => !this.isWanted(job));
      while (isDrawn && scale < 1 && !job.isMoving && !isStale()) {
        scale = Math.min(4 * scale, 1);
        isDrawn = await this.draw(job, scale, isStale);
      }
    } catch (error) {
      if (this.isWanted(job)) this.listener.onFault(messageOf(error), job);
    }
  }

  /** Rows go in pairs, as derivatives need them. */
  private bandHeight({ project }: Job, { width, height }: Inputs): number {
    if (project.capture !== null) return height;
    const expected = (this.millisecondsPerPixel ?? 1) * width * height;
    const bands = this.workers.length * Math.ceil(expected / BAND_MILLISECONDS + 0.01);
    return 2 * Math.ceil(height / bands / 2);
  }

  private async draw(job: Job, scale: number, isGivenUp: () => boolean): Promise<boolean> {
    const [width, height] = [job.inputs.width, job.inputs.height].map((side) => Math.ceil(side * scale));
    const inputs = { ...job.inputs, width, height };
    const rows = this.bandHeight(job, inputs);
    const bands: Band[] = [];
    const faults: Diagnostic[] = [];
    let next = 0;
    const work = async (worker: Remote): Promise<void> => {
      while (next * rows < height && faults.length === 0 && !isGivenUp()) {
        const index = next++;
        const y = index * rows;
        const band = await worker.call(job.project, "renderBand", inputs, job.point, y, Math.min(rows, height - y));
        if ("error" in band) faults.push(band.error);
        else bands[index] = band;
      }
    };
    const start = performance.now();
    await Promise.all(this.workers.map(work));
    if (isGivenUp()) return false;
    if (faults.length > 0) {
      this.listener.onFault(faults[0], job);
      return false;
    }
    const frame = await this.frameOf(job, joinBands(bands), width, height);
    const cost = (performance.now() - start) / (width * height);
    this.millisecondsPerPixel = (cost + Math.min(this.millisecondsPerPixel ?? cost, 2 * cost)) / 2;
    if (this.isWanted(job)) this.listener.onFrame(frame, job);
    return true;
  }

  private async frameOf({ project }: Job, band: Band, width: number, height: number): Promise<Frame> {
    if (band.kind === "color") return { ...band, ...colorImage(band.values, width, height), range: [0, 1] };
    const { bytes, range } = await this.workers[0].call(project, "paint", band, width, height);
    return { ...band, image: new ImageData(bytes as ImageDataArray, width, height), nanCount: 0, range };
  }
}

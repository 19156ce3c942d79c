import { createDiagnostic, type Diagnostic } from "../../base/diagnostics.ts";
import { MAX_DIAGNOSTICS } from "../../base/limits.ts";
import { type Located, NOWHERE } from "../../base/sources.ts";
import type { Constant } from "../../lang/constants.ts";
import type { Capture } from "../../link/program.ts";
import type { TransformFeedback } from "../../link/reflection.ts";
import type { SsaFunction, SsaModule } from "../../ssa/nodes.ts";
import type { Variable } from "../../tree/nodes.ts";
import { Assembler, type Id } from "./assembler.ts";
import { Constants } from "./constants.ts";
import { Globals } from "./globals.ts";
import { Lines } from "./lines.ts";
import { Specializations } from "./specializations.ts";
import { Types } from "./types.ts";

export interface SpirvSettings {
  readonly vulkan: boolean;
  /** The 3 of SPIR-V 1.3; `undefined` for the lowest that the shader allows. */
  readonly minorVersion: number | undefined;
  readonly names: boolean;
  readonly lines: boolean;
}

/** Where the host or another stage finds a variable. */
export interface Placement {
  readonly location?: number;
  readonly set?: number;
  readonly binding?: number;
  /** A uniform's value until the host sets it. */
  readonly initial?: Constant;
}

/** What a stage shares with the rest of its program. */
export interface Linkage {
  readonly placements: ReadonlyMap<Variable, Placement>;
  readonly captures: readonly Capture[];
  readonly feedbackBuffers: TransformFeedback["buffers"];
}

/** The state of writing one stage. */
export class ModuleContext {
  readonly module: SsaModule;
  readonly settings: SpirvSettings;
  readonly linkage: Linkage;
  readonly assembler: Assembler;
  readonly types: Types;
  readonly constants: Constants;
  readonly specializations: Specializations;
  readonly globals: Globals;
  readonly lines: Lines | null;
  readonly functionIds = new Map<SsaFunction, Id>();
  readonly errors: Diagnostic[] = [];
  minorVersion: number;
  usesInterlock = false;
  /** Whether the precisions of declarations mean anything. Those of operations are kept for GLSL ES only. */
  readonly hasPrecision: boolean;
  /** What is being written, to be blamed if it cannot be. */
  place: Located;

  constructor(module: SsaModule, settings: SpirvSettings, linkage: Linkage) {
    this.module = module;
    this.settings = settings;
    this.linkage = linkage;
    this.hasPrecision = module.dialect.es || module.dialect.vulkan;
    this.minorVersion = settings.minorVersion ?? 0;
    this.place = module.main ?? { sources: module.sources, start: NOWHERE, end: NOWHERE };
    this.assembler = new Assembler(settings.names);
    this.types = new Types(this);
    this.constants = new Constants(this);
    this.specializations = new Specializations(this);
    this.globals = new Globals(this);
    this.lines = settings.lines ? new Lines(this) : null;
  }

  /** Reports what cannot be written. Writing goes on with the id that this gives, but its result is dropped. */
  refuse(message: string, hint?: string): Id {
    const isNew = this.errors.every((error) => error.message !== message);
    if (isNew && this.errors.length < MAX_DIAGNOSTICS) {
      this.errors.push(createDiagnostic("error", "not-in-spirv", this.place, message, [hint]));
    }
    return 0;
  }

  requireVersion(minor: number, feature: string): void {
    if (minor <= this.minorVersion) return;
    if (this.settings.minorVersion === undefined && this.settings.vulkan) {
      this.minorVersion = minor;
      return;
    }
    const message = `${feature} needs SPIR-V 1.${minor}, but the output is SPIR-V 1.${this.minorVersion}`;
    this.refuse(message, "choose a later version with `spirvVersion` or `--target-env`");
  }
}

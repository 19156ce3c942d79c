import type { Findings } from "../../passes/legalize/findings.ts";
import type { Survey } from "./survey.ts";
export function checkBarriers(_found: Survey, _findings: Findings): void {}

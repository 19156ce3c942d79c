import { listOf } from "../base/words.ts";
import { type Dialect, versionName } from "./dialect.ts";
import { EXTENSIONS } from "./extensions.ts";
import { type Alternative, type Clause, clausesOf, type Requirement } from "./requirements.ts";
import { STAGES, type Stage } from "./stages.ts";

/** Puts into words why a dialect lacks something, and what would offer it. */

const CONDITION_WORDS: Readonly<Record<string, string>> = {
  desktop: "desktop GLSL",
  es: "GLSL ES",
  compat: "the compatibility profile",
  vulkan: "the `vulkan` environment",
  webgl: "WebGL",
  webgl1: "WebGL 1",
};

function isStage(condition: string): boolean {
  return STAGES.includes(condition as Stage);
}

function conditionText(condition: string): string {
  const isNegated = condition[0] === "!";
  const subject = isNegated ? condition.slice(1) : condition;
  if (subject[0] <= "9") {
    const version = versionName(Number.parseInt(subject, 10), subject.endsWith("es"));
    return isNegated ? `a version before ${version}` : version;
  }
  if (EXTENSIONS.has(subject)) return `\`#extension GL_${subject} : ${isNegated ? "disable" : "enable"}\``;
  const words = isStage(subject) ? `a ${subject} shader` : CONDITION_WORDS[subject];
  return isNegated ? `something other than ${words}` : words;
}

/** Whether the author could meet an alternative without leaving this family of GLSL or this device. */
function canBeMet(alternative: Alternative, dialect: Dialect): boolean {
  return alternative.every((condition) => {
    if (dialect.holds(condition)) return true;
    if (EXTENSIONS.has(condition)) return dialect.supports(condition);
    if (/^!?\d/.test(condition)) return condition.endsWith("es") === dialect.es;
    return isStage(condition) || (condition === "compat" && !dialect.es && !dialect.vulkan);
  });
}

export function isWithinReach(requirement: Requirement, dialect: Dialect): boolean {
  return clausesOf(requirement).every((clause) => clause.some((alternative) => canBeMet(alternative, dialect)));
}

function unmetClause(requirement: Requirement, dialect: Dialect): Clause {
  const isStandard = (alternative: Alternative): boolean => !alternative.includes("tolerated");
  const clauses = clausesOf(requirement).map((clause) => clause.filter(isStandard));
  return clauses.find((clause) => !clause.some((alternative) => dialect.meets(alternative))) ?? [];
}

/** The rest of a sentence that starts with the thing's name: "needs GLSL ES 3.00; this is GLSL ES 1.00". */
export function explainRequirement(requirement: Requirement, dialect: Dialect): string {
  const clause = unmetClause(requirement, dialect);
  const unmetOf = (alternative: Alternative): string[] => alternative.filter((condition) => !dialect.holds(condition));
  if (dialect.vulkan && clause.some((alternative) => unmetOf(alternative).includes("!vulkan"))) {
    return "does not exist in Vulkan GLSL";
  }
  if (clause.length === 0) return `is not part of ${dialect.name}`;
  const withinReach = clause.filter((alternative) => canBeMet(alternative, dialect));
  const ways = (withinReach.length > 0 ? withinReach : clause).map(unmetOf);
  if (ways.length === 1 && /^!\d+(es)?$/.test(ways[0].join()))
    return `was removed in ${conditionText(ways[0][0].slice(1))}`;
  const texts = new Set(ways.map((conditions) => conditions.map(conditionText).join(" with ")));
  const here = ways.flat().some(isStage) ? `a ${dialect.stage} shader` : dialect.name;
  return `needs ${listOf([...texts], "or")}; this is ${here}`;
}

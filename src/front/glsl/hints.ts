import { didYouMean } from "../../base/suggest.ts";
import { builtInForms, builtInVariableNames } from "../../lang/builtins/declarations.ts";
import { builtInFunctionNames, builtInOverloads } from "../../lang/builtins/functions.ts";
import type { Dialect } from "../../lang/dialect.ts";
import { explainRequirement, isWithinReach } from "../../lang/explain.ts";
import { NEVER, type Requirement } from "../../lang/requirements.ts";
import { KEYWORDS } from "./keywords.ts";
import type { Name, Parser } from "./parser.ts";

/** What to say about a name that means nothing here. */

/** What people write out of another version or language, and what this dialect may call it. */
const COUNTERPARTS: readonly (readonly [pattern: RegExp, replacement: string])[] = [
  [/^(?:texture|shadow)(?:[123]D|Cube)(?:Rect|Array)?(\w*?)(?:EXT|ARB)?$/, "texture$1"],
  [/^texture(Proj)?(Lod|Grad)?$/, "texture2D$1$2"],
  [/^texture(?:2D)?(Proj)?(Lod|Grad)$/, "texture2D$1$2EXT"],
  [/^gl_FragDepthEXT$/, "gl_FragDepth"],
  [/^gl_(Vertex|Instance)ID$/, "gl_$1Index"],
  [/^gl_(Vertex|Instance)Index$/, "gl_$1ID"],
  [/^(?:float|half)([234])$/, "vec$1"],
  [/^(?:float|half)([234])x\1$/, "mat$1"],
  [/^([ibu])(?:nt|ool|int)([234])$/, "$1vec$2"],
  [/^lerp$/, "mix"],
  [/^fmod$/, "mod"],
  [/^atan2$/, "atan"],
  [/^rsqrt$/, "inversesqrt"],
  [/^dd([xy])$/, "dFd$1"],
];

const ADVICE = new Map([
  ["gl_FragColor", "declare an output, such as `out vec4 color;`, and write to that"],
  ["gl_FragData", "declare outputs, such as `layout(location = 0) out vec4 color;`, and write to those"],
  ["attribute", "write `in`"],
  ["varying", "write `out` in the shader that writes it, and `in` in the one that reads it"],
  ["saturate", "write `clamp(x, 0.0, 1.0)`"],
]);

/** Where a name has some built-in meaning: one requirement for each. */
function requirementsOf(name: string): Requirement[] {
  const meanings = [KEYWORDS.get(name) ?? [], builtInOverloads(name), builtInForms(name)].flat();
  return meanings.map((meaning) => meaning.requirement).filter((requirement) => requirement !== NEVER);
}

function isOffered(name: string, dialect: Dialect): boolean {
  return requirementsOf(name).some((requirement) => dialect.offers(requirement));
}

function counterpartHint(name: string, dialect: Dialect): string | undefined {
  for (const [pattern, replacement] of COUNTERPARTS) {
    const counterpart = name.replace(pattern, replacement);
    const [requirement] = counterpart === name ? [] : requirementsOf(counterpart);
    if (requirement === undefined) continue;
    if (isOffered(counterpart, dialect)) return `did you mean \`${counterpart}\`?`;
    if (counterpart.endsWith("EXT") && isWithinReach(requirement, dialect)) {
      return `there is also \`${counterpart}\`, which ${explainRequirement(requirement, dialect)}`;
    }
  }
  return ADVICE.get(name);
}

function spellingHint(parser: Parser, name: string, kind: string): string | undefined {
  const isNear = (candidate: string): boolean => Math.abs(candidate.length - name.length) <= 3;
  const builtIns = [...KEYWORDS.keys(), ...builtInFunctionNames(), ...builtInVariableNames()];
  const macros = parser.preprocessor.words.words.filter((word) => word.macro !== null).map((word) => word.text);
  const offered = builtIns.filter(
    (candidate) => isNear(candidate) && didYouMean(name, [candidate]) && isOffered(candidate, parser.dialect),
  );
  return didYouMean(name, [...parser.scopes.visibleNames(kind === "type"), ...macros, ...offered]);
}

/** Of the ways to get a name, the one that asks least of the author: the right stage, and the fewest words. */
function nearestRequirement(requirements: readonly Requirement[], dialect: Dialect): Requirement {
  const cost = (requirement: Requirement): number => {
    const explanation = explainRequirement(requirement, dialect);
    return Number(explanation.endsWith("shader")) + 2 * Number(!isWithinReach(requirement, dialect));
  };
  return [...new Set(requirements)].sort((a, b) => cost(a) - cost(b))[0];
}

/** Reports, once, a name that has no meaning here. `kind` is what it was used as: "variable", "function" or "type". */
export function reportUnknownName(parser: Parser, name: Name, kind: string): void {
  const { word } = name;
  const { dialect } = parser;
  // A macro's name gets this far when its call was faulty, and that has been reported.
  if (parser.excused.has(word) || (word.macro !== null && parser.reporter.errorCount > 0)) return;
  parser.excused.add(word);
  const requirements = requirementsOf(word.text);
  const hint = counterpartHint(word.text, dialect);
  if (isOffered(word.text, dialect)) {
    parser.error("misused-name", name, `\`${word.text}\` is a built-in, but not a ${kind} that can be used here`);
  } else if (requirements.length > 0 && (kind !== "variable" || word.text.startsWith("gl_"))) {
    parser.require(nearestRequirement(requirements, dialect), name, `\`${word.text}\``, hint);
  } else {
    parser.error(
      "undeclared",
      name,
      `there is no ${kind} \`${word.text}\``,
      hint ?? spellingHint(parser, word.text, kind),
    );
  }
}

/** If the current token is a reserved word, or another dialect's keyword, reports that. */
export function reportKeywordOutOfPlace(parser: Parser): boolean {
  const { word } = parser;
  const requirement = KEYWORDS.get(word.text)?.requirement;
  if (requirement === undefined || (word.kind !== "reserved" && (word.kind !== "name" || word.binding !== null)))
    return false;
  if (requirement === NEVER) parser.error("reserved-name", parser.here(), `\`${word.text}\` is a reserved word`);
  else parser.require(requirement, parser.here(), `\`${word.text}\``, ADVICE.get(word.text));
  return true;
}

import { MAX_DIAGNOSTICS } from "../../base/limits.ts";
import type { Span } from "../../base/sources.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Dialect, ExtensionBehavior } from "../../lang/dialect.ts";
import { explainRequirement } from "../../lang/explain.ts";
import { EXTENSIONS, tableNamesOf } from "../../lang/extensions.ts";
import { NEWLINE } from "../words.ts";
import { DirectiveExpression } from "./conditions.ts";
import type { Preprocessor } from "./preprocessor.ts";

/** `#extension`, `#line` and `#pragma`. Each gets the span of the directive's name. */

const BEHAVIORS: readonly string[] = ["require", "enable", "warn", "disable"];

function whyUnsupported(name: string, dialect: Dialect): string | undefined {
  const requirement = name.startsWith("GL_") ? EXTENSIONS.get(name.slice(3)) : undefined;
  if (requirement === undefined) {
    const [shaderName] = tableNamesOf(name);
    if (EXTENSIONS.has(shaderName)) return `in a shader its name is \`GL_${shaderName}\``;
    return didYouMean(
      name,
      [...EXTENSIONS.keys()].map((known) => `GL_${known}`),
    );
  }
  if (dialect.offers(requirement)) return "the device, as it was described, does not have it";
  return `it ${explainRequirement(requirement, dialect)}`;
}

function checkExtensionPlace(preprocessor: Preprocessor, span: Span): void {
  const { dialect, reporter } = preprocessor;
  if (preprocessor.tokenCount === 0 || dialect.vulkan) return;
  const message = "`#extension` must come before all code";
  // Browsers let it pass in GLSL ES 1.00, since much of the web depends on that.
  reporter.report(dialect.env === "webgl1" ? "warning" : "error", "misplaced-extension", span, message);
}

export function extension(preprocessor: Preprocessor, directive: Span): void {
  const { dialect, reporter } = preprocessor;
  const name = preprocessor.nextUnexpanded();
  if (!name.isName) preprocessor.unexpected(name, "an extension's name");
  const span = preprocessor.spanOf(name);
  const colon = preprocessor.nextUnexpanded();
  if (colon.kind !== ":") preprocessor.unexpected(colon, "`:`");
  const behaviorWord = preprocessor.nextUnexpanded();
  const isAll = name.text === "all";
  if (!BEHAVIORS.includes(behaviorWord.text, isAll ? 2 : 0)) {
    preprocessor.unexpected(behaviorWord, `${isAll ? "" : "`require`, `enable`, "}\`warn\` or \`disable\``);
  }
  const behavior = behaviorWord.text as ExtensionBehavior;
  preprocessor.expectLineEnd();
  checkExtensionPlace(preprocessor, directive);
  preprocessor.client.keepDirective?.(`#extension ${name.text} : ${behavior}`);
  if (isAll || (name.text.startsWith("GL_") && dialect.supports(name.text.slice(3)))) {
    if (isAll) dialect.setAllBehaviors(behavior);
    else dialect.setBehavior(name.text.slice(3), behavior);
    preprocessor.reclassifyNames();
  } else {
    const hint = reporter.diagnostics.length < MAX_DIAGNOSTICS ? whyUnsupported(name.text, dialect) : undefined;
    reporter.report(
      behavior === "require" ? "error" : "warning",
      "unknown-extension",
      span,
      `the extension \`${name.text}\` is not available`,
      hint,
    );
  }
}

export function line(preprocessor: Preprocessor, directive: Span): void {
  const { dialect, lexer } = preprocessor;
  const { file } = lexer;
  const expression = new DirectiveExpression(preprocessor);
  const number = expression.evaluate();
  let { fileName, fileNumber } = file.renumberingAt(file.lineAndColumn(directive.start)[0]);
  if (expression.word.text === '"' && dialect.offers("GOOGLE_cpp_style_line_directive GOOGLE_include_directive")) {
    fileName = lexer.restOfLine().replace(/"$/, "");
  } else if (expression.word !== NEWLINE) {
    fileNumber = expression.evaluate();
    expression.expectEnd();
  }
  const nextLine = file.lineAndColumn(lexer.end)[0] + 1;
  // Before GLSL 3.30 the number is that of the directive's own line.
  const nextNumber = dialect.offers("330 es") ? number : number + 1;
  file.renumber(nextLine, { shift: nextNumber - nextLine, fileName, fileNumber });
}

export function pragma(preprocessor: Preprocessor, directive: Span): void {
  const { dialect, lexer, reporter } = preprocessor;
  const text = lexer.restOfLine();
  if (text === "once") {
    preprocessor.includes.markOnce(lexer.file);
    return;
  }
  const span = { start: directive.start, end: lexer.end };
  if (/^STDGL\s+invariant\s*\(\s*all\s*\)$/.test(text)) {
    if (dialect.offers("300es, fragment")) {
      reporter.error("bad-pragma", span, "a fragment shader cannot use `invariant(all)`");
    }
    preprocessor.allOutputsInvariant = true;
  } else if (/^(optimize|debug)\b/.test(text) && !/\(\s*(on|off)\s*\)$/.test(text)) {
    const isRefused = dialect.webgl && /^\w+\s*(\(\s*[A-Za-z_]\w*\s*\))?$/.test(text);
    reporter.report(isRefused ? "error" : "warning", "bad-pragma", span, "this pragma takes `(on)` or `(off)`");
  }
  if (/^(optimize|debug)\b/.test(text) && dialect.offers("desktop&!vulkan") && preprocessor.client.isInFunction?.()) {
    reporter.error("bad-pragma", span, "this pragma cannot stand inside a function");
  }
  preprocessor.pragmas.push(text);
  preprocessor.client.keepDirective?.(`#pragma ${text}`);
}

/**
 * Finds the property names that only our own code uses, and only by writing them out. The library's bundle shortens
 * those, which a user's minifier cannot do. A name is kept, everywhere, if any one use of it could depend on its
 * spelling. The `dist` conformance suite holds the bundle to the same results as the source.
 *
 * The survey is too slow for every build, so `npm run names` writes its result to `internal-names.json`, and a test
 * fails when a name there is no longer safe. A new name that is not there only costs a few bytes.
 */
import ts from "typescript";
import { createLibraryProgram } from "./library-program.ts";

/** The engine calls these by name. */
const PROTOCOL_NAMES = ["constructor", "toString", "toJSON", "valueOf", "then", "next", "done", "value", "return"];

/** Calls that turn an object's keys into text. */
const REFLECTING_CALL = /^(Object\.(keys|entries|hasOwn)|JSON\.stringify)$/;

class NameSurvey {
  readonly declared = new Set<string>();
  readonly kept = new Set(PROTOCOL_NAMES);
  /** What the JavaScript back end declares, and the words in its strings. Generated code can name what is in both. */
  readonly generator = { declared: new Set<string>(), words: new Set<string>() };
  private readonly checker: ts.TypeChecker;
  private readonly ours: ReadonlySet<ts.SourceFile>;
  private readonly publicTypes = new Set<ts.Type>();

  constructor(program: ts.Program, ours: readonly ts.SourceFile[]) {
    this.checker = program.getTypeChecker();
    this.ours = new Set(ours);
  }

  private isOurs(symbol: ts.Symbol | undefined): boolean {
    return symbol?.declarations?.every((declaration) => this.ours.has(declaration.getSourceFile())) ?? false;
  }

  private keepKeysOf(type: ts.Type): void {
    for (const member of type.isUnion() ? type.types : [type]) {
      for (const property of this.checker.getApparentType(member).getProperties()) this.kept.add(property.name);
    }
  }

  /** Where `key` is known to be one of some strings, only those are at stake. */
  private keepAccessedKeys(object: ts.Expression, key: ts.Expression): void {
    const keyType = this.checker.getTypeAtLocation(key);
    const choices = keyType.isUnion() ? keyType.types : [keyType];
    if (choices.every((choice) => choice.isStringLiteral())) {
      for (const choice of choices) this.kept.add(choice.value);
    } else if (!(keyType.flags & (ts.TypeFlags.NumberLike | ts.TypeFlags.ESSymbolLike))) {
      this.keepKeysOf(this.checker.getTypeAtLocation(object));
    }
  }

  /** A literal that is a table, or that goes to somebody else's code, has keys that the expected type does not declare. */
  private surveyLiteral(literal: ts.ObjectLiteralExpression): void {
    const expected = this.checker.getContextualType(literal);
    if (expected === undefined) return;
    const choices = expected.isUnion() ? expected.types : [expected];
    for (const { name } of this.checker.getTypeAtLocation(literal).getProperties()) {
      const isTable = choices.some((choice) => choice.getStringIndexType() !== undefined);
      const isForeign = choices.some((choice) => choice.getProperty(name) && !this.isOurs(choice.getProperty(name)));
      if (isTable || isForeign) this.kept.add(name);
    }
  }

  private surveyUse(object: ts.Node, name: string): void {
    // Asking for a type is what takes the time.
    if (this.kept.has(name)) return;
    const type = this.checker.getTypeAtLocation(object).getNonNullableType();
    const choices = type.isUnion() ? type.types : [type];
    const properties = choices.map((choice) => this.checker.getApparentType(choice).getProperty(name));
    if (!properties.every((property) => this.isOurs(property))) this.kept.add(name);
  }

  private surveyDeclaration(name: ts.PropertyName | undefined, generatesCode: boolean): void {
    if (name && ts.isStringLiteral(name)) this.kept.add(name.text);
    if (!name || !ts.isIdentifier(name)) return;
    this.declared.add(name.text);
    if (generatesCode) this.generator.declared.add(name.text);
  }

  survey(node: ts.Node, generatesCode: boolean): void {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
    if (ts.isClassElement(node) || ts.isTypeElement(node) || ts.isObjectLiteralElement(node)) {
      this.surveyDeclaration(node.name, generatesCode);
    } else if (ts.isPropertyAccessExpression(node)) {
      this.surveyUse(node.expression, node.name.text);
    } else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      this.surveyUse(node.parent, (node.propertyName ?? node.name).getText());
    } else if (ts.isElementAccessExpression(node)) {
      this.keepAccessedKeys(node.expression, node.argumentExpression);
    } else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      this.keepAccessedKeys(node.right, node.left);
    } else if (ts.isObjectLiteralExpression(node)) {
      this.surveyLiteral(node);
    } else if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) {
      this.keepKeysOf(this.checker.getTypeFromTypeNode(node.type));
    } else if (ts.isCallExpression(node) && REFLECTING_CALL.test(node.expression.getText())) {
      this.keepKeysOf(this.checker.getTypeAtLocation(node.arguments[0]));
    } else if (generatesCode && (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node))) {
      for (const word of node.text.match(/\w+/g) ?? []) this.generator.words.add(word);
      for (const member of node.text.match(/(?<=\.)\w+/g) ?? []) this.kept.add(member);
    }
    node.forEachChild((child) => this.survey(child, generatesCode));
  }

  private keepPublic(type: ts.Type): void {
    const { checker } = this;
    if (this.publicTypes.has(type)) return;
    this.publicTypes.add(type);
    const parts = [...(type.isUnionOrIntersection() ? type.types : []), ...(type.aliasTypeArguments ?? [])];
    if (type.flags & ts.TypeFlags.Object) {
      const { objectFlags } = type as ts.ObjectType;
      if (objectFlags & ts.ObjectFlags.Reference) parts.push(...checker.getTypeArguments(type as ts.TypeReference));
      parts.push(...checker.getIndexInfosOfType(type).map((index) => index.type));
      // Classes are exported as types only, so no user calls a constructor.
      for (const signature of type.getCallSignatures()) {
        parts.push(signature.getReturnType(), ...signature.parameters.map((each) => checker.getTypeOfSymbol(each)));
      }
      for (const property of type.getProperties()) {
        const [declaration] = property.declarations ?? [];
        const isPrivate = declaration && ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Private;
        if (isPrivate || property.name.startsWith("#") || (declaration && !this.isOurs(property))) continue;
        this.kept.add(property.name);
        parts.push(checker.getTypeOfSymbol(property));
      }
    }
    for (const part of parts) this.keepPublic(type.isTypeParameter() ? part : (part.getConstraint() ?? part));
  }

  keepExportsOf(entry: ts.SourceFile): void {
    const { checker } = this;
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(entry) as ts.Symbol)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      this.keepPublic(checker.getTypeOfSymbol(symbol));
      this.keepPublic(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
}

export function findInternalNames(program: ts.Program = createLibraryProgram()): string[] {
  const ours = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
  const survey = new NameSurvey(program, ours);
  for (const entry of program.getRootFileNames()) survey.keepExportsOf(program.getSourceFile(entry) as ts.SourceFile);
  for (const file of ours) survey.survey(file, file.fileName.includes("/src/back/js/"));
  const { declared, kept, generator } = survey;
  const isGenerated = (name: string): boolean => generator.declared.has(name) && generator.words.has(name);
  return [...declared].filter((name) => !kept.has(name) && !isGenerated(name)).sort();
}

import { basename, resolve } from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { Trace, ValueTree, VariableTree } from "../../api/debug.ts";
import { statOf } from "../project/files.ts";

/** Gives an editor numbers for files and for the parts of values. */

/** A file on disk goes by its path. Any other, such as the shader of a capture, goes by a number. */
export class Files {
  private readonly names: readonly string[];

  constructor({ steps }: Trace) {
    this.names = [...new Set(steps.map(({ file }) => file))];
  }

  sourceOf(name: string): DebugProtocol.Source {
    if (statOf(name)?.isFile()) return { name: basename(name), path: resolve(name) };
    return { name, path: name, sourceReference: this.names.indexOf(name) + 1 };
  }

  nameOf({ path = "", sourceReference = 0 }: DebugProtocol.Source): string {
    // Windows spells a drive in either case.
    const normal = (file: string): string => resolve(file).replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
    return this.names[sourceReference - 1] ?? this.names.find((name) => normal(name) === normal(path)) ?? path;
  }
}

const GROUPS: readonly (readonly [name: string, scopes: readonly VariableTree["scope"][]])[] = [
  ["Locals", ["returned", "parameter", "local"]],
  ["Inputs", ["in"]],
  ["Outputs", ["out"]],
  ["Globals", ["global", "shared"]],
  ["Uniforms", ["uniform"]],
  ["Buffers", ["buffer"]],
];

interface Children {
  readonly trees: readonly ValueTree[];
  /** The expression for their parent; empty for a scope. */
  readonly path: string;
}

/** The numbers hold until the next move. */
export class Values {
  private readonly lists: Children[] = [];

  clear(): void {
    this.lists.length = 0;
  }

  referenceTo(trees: readonly ValueTree[], path: string): number {
    return trees.length === 0 ? 0 : this.lists.push({ trees, path });
  }

  scopesOf(variables: readonly VariableTree[]): DebugProtocol.Scope[] {
    return GROUPS.flatMap(([name, scopes]) => {
      const trees = variables.filter(({ scope }) => scopes.includes(scope));
      if (trees.length === 0 && name !== "Locals") return [];
      return { name, variablesReference: this.lists.push({ trees, path: "" }), expensive: false };
    });
  }

  variablesAt(reference: number): DebugProtocol.Variable[] {
    const { trees, path } = this.lists[reference - 1] ?? { trees: [], path: "" };
    return trees.map((tree) => {
      const { name, type, qualifiers, children } = tree;
      const evaluateName = path + (path === "" || name.startsWith("[") ? name : `.${name}`);
      const variablesReference = this.referenceTo(children, evaluateName);
      return { name, value: shownText(tree), type: [...qualifiers, type].join(" "), evaluateName, variablesReference };
    });
  }
}

export function shownText({ text, isSet, type, children }: ValueTree): string {
  if (isSet) return text;
  return `${text} (${children.length > 0 || type.includes("vec") ? "not all set" : "not set"})`;
}

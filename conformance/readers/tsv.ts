import { readFileSync } from "node:fs";

/** A row of a suite's index.tsv, where `-` is an empty cell and commas separate the items of a list. */
export interface IndexRow {
  text(column: string): string;
  list(column: string): string[];
}

export function readIndex(path: string): IndexRow[] {
  const [header = "", ...lines] = readFileSync(path, "utf8").trimEnd().split(/\r?\n/);
  const columns = header.split("\t");
  return lines.map((line, index) => {
    const cells = line.split("\t");
    const text = (column: string): string => {
      const cell = cells[columns.indexOf(column)];
      if (cell === undefined) throw new Error(`${path}:${index + 2}: no column "${column}"`);
      return cell === "-" ? "" : cell;
    };
    const list = (column: string): string[] => (text(column) === "" ? [] : text(column).split(","));
    return { text, list };
  });
}

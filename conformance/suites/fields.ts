/** Compares an entry of our reflection with a checker's, on the fields that the checker states. */
export function fieldDifferences(
  entries: readonly { readonly name: string }[],
  name: string,
  expected: Readonly<Record<string, unknown>>,
): string[] {
  const entry = entries.find((candidate) => candidate.name === name);
  if (entry === undefined) return [`${name} is not in our reflection`];
  const actual = new Map<string, unknown>(Object.entries(entry));
  return Object.entries(expected)
    .filter(([field, value]) => actual.get(field) !== value)
    .map(([field, value]) => `${name}: ${field} is ${actual.get(field)}, not ${value}`);
}

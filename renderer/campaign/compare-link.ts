export function compareLink(a: string, b: string, step?: number): string {
  return `#/compare/${a}/${b}${step === undefined ? '' : `/steps/${step}`}`;
}

/** `path` is a place's. */
export function parseCompare(path: string): { a: string; b: string; step?: number } | undefined {
  const [, a, b, step] = /^compare\/([\w-]+)\/([\w-]+)(?:\/steps\/(\d+))?$/.exec(path) ?? [];
  return a && b ? { a, b, step: step === undefined ? undefined : Number(step) } : undefined;
}

export function compareLink(a: string, b: string, step?: number): string {
  return `#/compare/${a}/${b}${step === undefined ? '' : `/steps/${step}`}`;
}

/** `path` is a place's. */
export function parseCompare(path: string): { a: string; b: string; step?: number } | undefined {
  const [, a, b, step] = /^compare\/([\w-]+)\/([\w-]+)(?:\/steps\/(\d+))?$/.exec(path) ?? [];
  return a && b ? { a, b, step: step === undefined ? undefined : Number(step) } : undefined;
}

export function ratesLink(a: string, b: string): string {
  return `#/rates/${a}/${b}`;
}

export function parseRates(path: string): { a: string; b: string } | undefined {
  const [, a, b] = /^rates\/([\w-]+)\/([\w-]+)$/.exec(path) ?? [];
  return a && b ? { a, b } : undefined;
}

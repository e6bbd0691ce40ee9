export function investigationLink(id: string): string {
  return `#/investigations/${id}`;
}

/** `path` is a place's. */
export function parseInvestigation(path: string): string | undefined {
  return /^investigations\/([\w-]+)$/.exec(path)?.[1];
}

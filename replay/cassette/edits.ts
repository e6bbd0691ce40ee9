export interface Edit {
  offset: number;
  length: number;
  text: string;
}

/**
 * Applies edits that do not overlap. `start` is where the text begins in the whole that the offsets count in: an edit
 * that spans fragments is written where it begins, and only cut from the rest.
 */
export function applyEdits(text: string, edits: Edit[], start = 0): string {
  const latestFirst = edits
    .filter(({ offset, length }) => offset < start + text.length && offset + length > start)
    .sort((a, b) => b.offset - a.offset);
  return latestFirst.reduce((edited, { offset, length, text: replacement }) => {
    const at = offset - start;
    return edited.slice(0, Math.max(0, at)) + (at < 0 ? '' : replacement) + edited.slice(at + length);
  }, text);
}

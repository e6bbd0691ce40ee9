/** `Control+a` as its modifiers and its key. */
export function splitChord(chord: string): { held: string[]; key: string } {
  const held = chord.split(/\+(?!$)/);
  return { key: held.pop() ?? '', held };
}

export function notAKey(chord: string, names: Iterable<string>): Error {
  return new Error(`"${chord}" is not a key. Use single characters and ${[...names].join(', ')}.`);
}

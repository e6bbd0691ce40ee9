const MAX_KEY = 300;
const MAX_KEPT = 5000;

/** The same pure function, answering from memory for the short texts that a run repeats at every step. */
export function remembered<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (text.length > MAX_KEY) return compute(text);
    let value = known.get(text);
    if (value === undefined && !known.has(text)) {
      if (known.size >= MAX_KEPT) known.clear();
      known.set(text, (value = compute(text)));
    }
    return value as T;
  };
}

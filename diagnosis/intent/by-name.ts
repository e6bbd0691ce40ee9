const MAX_NAMES = 5000;
const MAX_LENGTH = 500;

/** Remembers what a function makes of each name, since a run uses a few names thousands of times. */
export function byName<T extends string>(compute: (name: string) => T): (name: string) => T {
  const known = new Map<string, T>();
  return (name) => {
    let value = known.get(name);
    if (value === undefined) {
      value = compute(name);
      if (known.size >= MAX_NAMES) known.clear();
      if (name.length <= MAX_LENGTH) known.set(name, value);
    }
    return value;
  };
}

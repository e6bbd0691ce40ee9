import type { Fields } from '../../../core/json.ts';

/** A draft's problems, by where they are. A field that is still empty is not scolded until `showAll`. */
export class ProblemBook {
  readonly count: number;
  private readonly entries: [place: string, message: string][];

  constructor(problems: Record<string, string>, written: Fields, showAll: boolean) {
    this.entries = Object.entries(problems).filter(
      ([place]) => showAll || place === 'file' || !isEmpty(valueAt(written, place)),
    );
    this.count = this.entries.length;
  }

  /** The first at this place or below it. */
  at(place: string): string | undefined {
    return this.entries.find(([each]) => isWithin(each, place))?.[1];
  }

  /** Those within `under` that lie in none of these places, each after its own place. */
  outside(places: string[], under?: string): string[] {
    return this.entries
      .filter(
        ([each]) => (under === undefined || isWithin(each, under)) && !places.some((place) => isWithin(each, place)),
      )
      .map(([each, message]) => (each === under ? message : `${each}: ${message}`));
  }
}

function isWithin(place: string, parent: string): boolean {
  return place === parent || place.startsWith(`${parent}.`);
}

function valueAt(value: unknown, place: string): unknown {
  // A file's name may hold dots, and is never blank in earnest.
  if (place.startsWith('files.')) return place.slice('files.'.length);
  return place.split('.').reduce((within, key) => (within as Fields | undefined)?.[key], value);
}

function isEmpty(value: unknown): boolean {
  return (
    value === undefined ||
    value === null ||
    value === '' ||
    (typeof value === 'object' && Object.values(value).every(isEmpty))
  );
}

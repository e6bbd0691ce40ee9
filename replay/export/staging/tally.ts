import type { RedactionReport } from '../../../core/redaction.ts';
import type { RedactedSecret } from '../../../core/secrets.ts';
import { HOME, IN_PLACE } from '../../secrets/redactor.ts';
import type { Secret } from '../../secrets/secret.ts';
import { PLACE } from './contents.ts';

const IN_PLACE_SECRETS: Omit<Secret, 'value'>[] = [
  { name: IN_PLACE.cookie, kind: 'credential', origin: 'any other cookie' },
  { name: IN_PLACE.header, kind: 'credential', origin: 'any other auth header' },
];

/** How often each secret was replaced in each place. */
export class Tally {
  private readonly counts = new Map<string, Record<string, number>>();

  /** A part of a secret counts for the secret. */
  add(names: readonly string[], place: string, times = 1): void {
    for (const [name = ''] of names.map((each) => each.split('|'))) {
      const places = this.counts.get(name) ?? {};
      this.counts.set(name, { ...places, [place]: (places[place] ?? 0) + times });
    }
  }

  include(other: Tally): void {
    for (const [name, places] of other.counts)
      for (const [place, count] of Object.entries(places)) this.add([name], place, count);
  }

  get homePaths(): number {
    return Object.values(this.counts.get(HOME) ?? {}).reduce((sum, count) => sum + count, 0);
  }

  found(secrets: readonly Secret[]): (RedactionReport['secrets'][number] & Pick<Secret, 'variable'>)[] {
    return [...secrets, ...IN_PLACE_SECRETS].flatMap((secret) => {
      const { name, kind, origin, variable } = secret;
      const places = this.counts.get(name);
      return places
        ? { name, kind, origin, variable, places, needed: 'value' in secret && isNeeded(secret, places) }
        : [];
    });
  }

  /** For a run's manifest, with those that an earlier export left. Undefined where a replay has nothing to put back. */
  marks(secrets: readonly Secret[], earlier: readonly RedactedSecret[] | undefined): RedactedSecret[] | undefined {
    const marks = new Map<string, RedactedSecret>();
    for (const { name, needed, variable } of [...this.found(secrets), ...(earlier ?? [])])
      marks.set(name, { name, needed: needed || marks.get(name)?.needed === true, variable });
    return marks.size > 0 || earlier || this.homePaths > 0 ? [...marks.values()] : undefined;
  }
}

/** A cassette needs no key, and a page that only shows a token can show its placeholder. */
function isNeeded({ kind }: Pick<Secret, 'kind'>, places: Record<string, number>): boolean {
  const signsIn = kind === 'password' ? [PLACE.files, PLACE.command, PLACE.replies] : [];
  const named = kind === 'named' ? [PLACE.files, PLACE.replies] : [];
  return [PLACE.inputs, PLACE.task, ...signsIn, ...named].some((place) => place in places);
}

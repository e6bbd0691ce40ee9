import type { IdSite } from './id-sites.ts';
import type { Listed, Listings } from './listings.ts';
import { mask } from './mask.ts';

export interface Pairing {
  /** What the id meant when it was recorded. */
  was?: Listed;
  /** The same element in the live prompt. */
  now?: Listed;
  /** What the id, left as it is, means in the live prompt. */
  usurper?: Listed;
}

/** An id means what the latest screen to list it says, and is looked for on the live screen of the same age. */
export function pair({ id, isTab }: IdSite, recorded: Listings, live: Listings): Pairing {
  const hasId = (listed: Listed): boolean => listed.id === id && listed.isTab === isTab;
  const where = recorded.shown.length > 0 ? 'shown' : 'system';
  const age = recorded[where].findIndex((listing) => listing.some(hasId));
  const [before, after] = [recorded[where][age] ?? [], live[where][Math.max(0, age)] ?? []];
  const was = before.findLast(hasId);
  return { was, now: was && counterpart(was, before, after), usurper: after.findLast(hasId) };
}

export function describeListed({ role, name }: Listed): string {
  return name ? `${role} "${name}"` : role;
}

function counterpart(element: Listed, recorded: Listed[], live: Listed[]): Listed | undefined {
  // Exact names first, or the buttons "9:00" and "9:30" would be twins.
  for (const nameOf of [({ name }: Listed) => name, ({ name }: Listed) => mask(name)]) {
    const name = nameOf(element);
    const isTwin = (other: Listed): boolean => other.role === element.role && nameOf(other) === name;
    const [before, after] = [recorded.filter(isTwin), live.filter(isTwin)];
    if (after.length === 0) continue;
    const byRank = after[before.indexOf(element)];
    if (before.length === after.length) return byRank;
    // A twin has come or gone, so ranks may have shifted. What precedes each, such as its row's title, tells more.
    const landmark = (twin: Listed, listing: Listed[]): string | undefined =>
      listing.slice(0, listing.indexOf(twin)).findLast((other) => other.name && nameOf(other) !== name)?.name;
    const mark = landmark(element, recorded);
    const near = (twins: Listed[], listing: Listed[]): Listed[] =>
      twins.filter((twin) => landmark(twin, listing) === mark);
    const found = near(after, live)[near(before, recorded).indexOf(element)];
    return found ?? (before.length < after.length ? byRank : undefined);
  }
  return undefined;
}

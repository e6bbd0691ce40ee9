import { nameKey, type Entry } from './entry.ts';

/** The taxonomy's own protocol had three people label each run. */
export const DEFAULT_RATERS = 3;

export interface Study {
  name: string;
  items: string[];
  /** How many people are to label each item. */
  raters: number;
  blind: boolean;
  /** A closed study has no queue and hides nothing. */
  closed: boolean;
  createdAt: string;
}

/** Studies of one name are one study, on whichever machines they were opened. */
export function studiesOf(entries: readonly Entry[]): Study[] {
  const studies = new Map<string, Study>();
  for (const entry of entries) {
    if (entry.type !== 'study') continue;
    const before = studies.get(nameKey(entry.study));
    studies.set(nameKey(entry.study), {
      name: before?.name ?? entry.study,
      items: [...new Set([...(before?.items ?? []), ...(entry.items ?? [])])],
      raters: entry.raters ?? before?.raters ?? DEFAULT_RATERS,
      blind: entry.blind ?? before?.blind ?? true,
      closed: entry.closed ?? before?.closed ?? false,
      createdAt: before?.createdAt ?? entry.at,
    });
  }
  return [...studies.values()];
}

export function findStudy<T extends { name: string }>(studies: readonly T[], name: string): T | undefined {
  return studies.find((study) => nameKey(study.name) === nameKey(name));
}

import type { InvestigationStore } from '../../recorder/store/investigations.ts';
import { ifReadable } from '../queries.ts';

const POLL_MS = 500;

/** Tells when any process has changed an investigation, or has died in one. Returns the way to stop. */
export function watchInvestigations(store: InvestigationStore, changed: () => void): () => void {
  const ended = new Set<string>();
  const stateOf = (id: string): string => {
    if (ended.has(id)) return id;
    if (ifReadable(() => store.get(id))?.ended === false) return `${id} ${store.stamp(id)}`;
    ended.add(id);
    return id;
  };
  const look = (): string => {
    try {
      return store.ids().map(stateOf).join();
    } catch {
      // A folder that cannot be listed is reported to whoever asks for what is in it.
      return '';
    }
  };
  let known = look();
  const timer = setInterval(() => known !== (known = look()) && changed(), POLL_MS).unref();
  return () => clearInterval(timer);
}

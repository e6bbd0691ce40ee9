import { useSyncExternalStore } from 'react';

export type Route =
  | { page: 'library' }
  | { page: 'run'; id: string; step?: number }
  | { page: 'campaign'; id: string }
  | { page: 'unknown' };

export const LIBRARY_LINK = '#/';

export function runLink(id: string, step?: number): string {
  return step === undefined ? `#/runs/${id}` : `#/runs/${id}/steps/${step}`;
}

export function campaignLink(id: string): string {
  return `#/campaigns/${id}`;
}

export function parseRoute(hash: string): Route {
  const path = hash.replace(/^#?\/?|\/$/g, '');
  if (path === '' || path === 'runs' || path === 'campaigns') return { page: 'library' };
  const [, run, step] = /^runs\/([\w-]+)(?:\/steps\/(\d+))?$/.exec(path) ?? [];
  if (run) return { page: 'run', id: run, step: step === undefined ? undefined : Number(step) };
  const [, campaign] = /^campaigns\/([\w-]+)$/.exec(path) ?? [];
  return campaign ? { page: 'campaign', id: campaign } : { page: 'unknown' };
}

export function go(link: string): void {
  location.hash = link;
}

export function onRouteChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function useRoute(): Route {
  return parseRoute(useSyncExternalStore(onRouteChange, () => location.hash));
}

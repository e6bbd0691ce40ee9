import { ofType } from '../core/events.ts';
import { visible } from '../core/visible.ts';
import type { World } from './plan-world.ts';

const LOCAL = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)\.?$/;
const HOSTS_NAMED = 3;

/**
 * What to tell the user before a plan runs against a site on another machine or a real device. Undefined where it
 * reaches neither. `runs` is left out where it is not known beforehand. `offline` names the way to a recorded
 * network, and is null where there is no choice.
 */
export function liveWarning(
  plan: Pick<World, 'task' | 'network' | 'source'>,
  runs?: number,
  offline: string | null = '--network recorded',
): string | undefined {
  const { task, source } = plan;
  const times = runs === undefined ? 'in every run' : runs === 1 ? 'for real' : `${runs} times`;
  const effect = `Whatever is done there, such as a purchase or a message, happens ${times}.`;
  if (task.surface === 'mobile' && (task.start.device ?? task.start.wda)) {
    const name = task.start.device?.join(', ') ?? URL.parse(task.start.wda ?? '')?.host ?? '';
    return `This runs on a real device (${visible(name)}), with its own apps and accounts. ${effect}`;
  }
  const hosts = plan.network === 'recorded' ? [] : liveHosts(plan);
  if (hosts.length === 0) return undefined;
  const more = hosts.length > HOSTS_NAMED ? ` and ${hosts.length - HOSTS_NAMED} more` : '';
  const advice =
    offline && source?.recording.events.some(({ type }) => type === 'network')
      ? ` With ${offline}, no request is sent.`
      : '';
  return `This runs against a live site (${hosts.slice(0, HOSTS_NAMED).join(', ')}${more}). ${effect}${advice}`;
}

/** A task that starts on this machine may still go elsewhere, or post there, as its source run shows. */
function liveHosts({ task, source }: Pick<World, 'task' | 'source'>): string[] {
  const events = source?.recording.events ?? [];
  const addresses = [
    task.surface === 'web' ? (task.start.url ?? '').replaceAll('{seed}', '0') : '',
    ...ofType(events, 'navigation').flatMap(({ location, subframe }) => (subframe ? [] : location)),
    ...ofType(events, 'network').flatMap(({ method, url }) => (/^(GET|HEAD|OPTIONS)$/.test(method) ? [] : url)),
  ];
  const hosts = addresses.flatMap((address) => {
    const url = URL.parse(address);
    return url && /^https?:$/.test(url.protocol) && !LOCAL.test(url.hostname) ? url.host : [];
  });
  return [...new Set(hosts)];
}

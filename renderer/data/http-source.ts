import type { Api, ApiError, Change, StreamName } from '../../server/api.ts';
import type { Calls, ResultOf, Topic } from '../../server/calls.ts';
import { LabAway, type DataSource, type Watcher } from './source.ts';

type Name = keyof Api | StreamName | keyof Calls;

/** The server that served this page. Its addresses are relative, so they carry the launch's secret. */
export function httpSource(): DataSource {
  const watchers = new Set<Watcher>();
  const listeners = new Set<{ topic: Topic; listener: () => void }>();
  const announce = (announced?: Topic): void =>
    listeners.forEach(({ topic, listener }) => (announced ?? topic) === topic && listener());
  const changed = (change?: Change): void => {
    watchers.forEach((watcher) => watcher.changed(change));
    if (!change) announce();
  };
  return {
    lab: () => query('lab'),
    library: () => query('library'),
    run: (id) => query('run', id),
    campaign: (id) => query('campaign', id),
    blob: async (id) => new Blob([await (await request(address('blob', id))).arrayBuffer()]),
    videoUrl: (run) => address('video', run),
    call,
    watch(watcher) {
      watchers.add(watcher);
      if (watchers.size === 1) follow({ changed, lost: () => watchers.forEach((each) => each.lost()) }, announce);
    },
    listen(topic, listener) {
      const entry = { topic, listener };
      listeners.add(entry);
      return () => listeners.delete(entry);
    },
  };
}

function address(name: Name, id?: string): string {
  return id === undefined ? `api/${name}` : `api/${name}/${encodeURIComponent(id)}`;
}

function away(): never {
  throw new LabAway('The lab is not answering. Start it again with `faillab app`.');
}

async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(away);
  if (response.ok) return response;
  const { error } = (await response.json().catch(away)) as ApiError;
  // A later launch has the port, and another secret.
  throw response.status === 403 ? new LabAway(error) : new Error(error);
}

async function query<N extends keyof Api>(name: N, ...[id]: Parameters<Api[N]>): Promise<ReturnType<Api[N]>> {
  return (await (await request(address(name, id))).json().catch(away)) as ReturnType<Api[N]>;
}

async function call<N extends keyof Calls>(name: N, ...input: Parameters<Calls[N]>): Promise<ResultOf<Calls[N]>> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(input.at(0)) };
  return (await (await request(address(name), init)).json().catch(away)) as ResultOf<Calls[N]>;
}

function follow(watcher: Watcher, announce: (topic: Topic) => void): void {
  let stream: EventSource | undefined;
  // A browser allows a server six connections, so a hidden tab gives up its own.
  const connect = (): void => {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource(address('changes'));
    stream.onopen = () => watcher.changed();
    stream.onmessage = ({ data }: MessageEvent<string>) => watcher.changed(JSON.parse(data) as Change);
    stream.addEventListener('topic', ({ data }: MessageEvent<string>) => announce(JSON.parse(data) as Topic));
    stream.onerror = () => watcher.lost();
  };
  document.addEventListener('visibilitychange', connect);
  if (document.hidden) watcher.changed();
  connect();
}

import type { Api, ApiError, StreamName } from '../../server/api.ts';
import type { DataSource, Watcher } from './source.ts';

/** The server that served this page. Its addresses are relative, so they carry the launch's secret. */
export function httpSource(): DataSource {
  return {
    lab: () => query('lab'),
    library: () => query('library'),
    run: (id) => query('run', id),
    campaign: (id) => query('campaign', id),
    blob: async (id) => new Blob([await (await get('blob', id)).arrayBuffer()]),
    videoUrl: (run) => address('video', run),
    watch,
  };
}

function address(name: keyof Api | StreamName, id?: string): string {
  return id === undefined ? `api/${name}` : `api/${name}/${encodeURIComponent(id)}`;
}

async function get(name: keyof Api | StreamName, id?: string): Promise<Response> {
  const response = await fetch(address(name, id)).catch(() => {
    throw new Error('The lab is not answering. Start it again with `faillab app`.');
  });
  if (!response.ok) throw new Error(((await response.json()) as ApiError).error);
  return response;
}

async function query<N extends keyof Api>(name: N, ...[id]: Parameters<Api[N]>): Promise<ReturnType<Api[N]>> {
  return (await (await get(name, id)).json()) as ReturnType<Api[N]>;
}

function watch(watcher: Watcher): void {
  let stream: EventSource | undefined;
  // A browser allows a server six connections, so a hidden tab gives up its own.
  const follow = (): void => {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource(address('changes'));
    stream.onopen = stream.onmessage = () => watcher.changed();
    stream.onerror = () => watcher.lost();
  };
  document.addEventListener('visibilitychange', follow);
  if (document.hidden) watcher.changed();
  follow();
}

import type { Api } from '../../server/api.ts';

type Queries = { [Name in keyof Api]: (...args: Parameters<Api[Name]>) => Promise<ReturnType<Api[Name]>> };

export interface Watcher {
  /** The lab has changed, or may have while nothing was heard from it. */
  changed(): void;
  lost(): void;
}

/** Where the renderer gets all that it shows. A call that fails rejects with a message for the reader. */
export interface DataSource extends Queries {
  /** With no media type. */
  blob(id: string): Promise<Blob>;
  videoUrl(run: string): string;
  watch(watcher: Watcher): void;
}

export async function readJson(source: DataSource, blob: string): Promise<unknown> {
  return JSON.parse(await (await source.blob(blob)).text());
}

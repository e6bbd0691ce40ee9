import type { Api, Change } from '../../server/api.ts';
import type { Calls, ResultOf, Topic } from '../../server/calls.ts';

type Queries = { [Name in keyof Api]: (...args: Parameters<Api[Name]>) => Promise<ReturnType<Api[Name]>> };

export interface Watcher {
  /** The lab has changed, or (with no `change`) may have while nothing was heard from it. */
  changed(change?: Change): void;
  lost(): void;
}

/** No answer came, so a call may or may not have been carried out. Any other error is the lab's own answer. */
export class LabAway extends Error {}

/** Where the renderer gets all that it shows. A call that fails rejects with a message for the reader. */
export interface DataSource extends Queries {
  /** An exported page has no files beside it, so it brings the icon's address and the stage's HTML. */
  inline?: { icon: string; stage: string };
  /** With no media type. */
  blob(id: string): Promise<Blob>;
  videoUrl(run: string): string;
  call<Name extends keyof Calls>(name: Name, ...input: Parameters<Calls[Name]>): Promise<ResultOf<Calls[Name]>>;
  watch(watcher: Watcher): void;
  /** Hears when an area announces the topic, and whenever that may have been missed. Returns the way to stop. */
  listen(topic: Topic, listener: () => void): () => void;
}

export async function readJson(source: DataSource, blob: string): Promise<unknown> {
  return JSON.parse(await (await source.blob(blob)).text());
}

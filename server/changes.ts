import type { IncomingMessage, ServerResponse } from 'node:http';
import { createChannel, createSession } from 'better-sse';
import { isGone } from '../recorder/process/owner.ts';
import type { Catalog } from '../replay/catalog.ts';
import type { Change } from './api.ts';
import type { Topic } from './calls.ts';
import { ifReadable } from './queries.ts';

const POLL_MS = 500;

type State = 'unreadable' | 'open' | 'ended';

/**
 * Tells listeners what any process has done to the lab. It polls, because no file changes when a recording process is
 * killed, and because the folder may not exist yet or may be on a network drive.
 */
export class ChangeFeed {
  private readonly catalog: Catalog;
  private readonly channel = createChannel();
  private readonly runs = new Map<string, State>();
  private readonly campaigns = new Map<string, State>();
  private readonly timer = setInterval(() => this.channel.sessionCount > 0 && this.poll(), POLL_MS);

  constructor(catalog: Catalog) {
    this.catalog = catalog;
  }

  /** The listener hears of all that happens after its stream opens. */
  async add(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.poll();
    this.channel.register(await createSession(request, response, { retry: 1000 }));
  }

  announce(topic: Topic): void {
    this.channel.broadcast(topic, 'topic');
  }

  close(): void {
    clearInterval(this.timer);
  }

  private poll(): void {
    const { catalog } = this;
    const { lab } = catalog;
    let change: Change;
    try {
      change = {
        runs: update(this.runs, lab.runIds(), (id) => {
          const manifest = catalog.manifest(id);
          return manifest && (manifest.result ? 'ended' : 'open');
        }),
        campaigns: update(this.campaigns, lab.campaignIds(), (id) => {
          const manifest = lab.campaign(id);
          return manifest && (manifest.ended || isGone(manifest.owner) ? 'ended' : 'open');
        }),
      };
    } catch {
      // A folder that cannot be listed is reported to whoever asks for the library.
      return;
    }
    if (change.runs.length + change.campaigns.length > 0) this.channel.broadcast(change);
  }
}

/** Returns the ids whose state changed. What has ended is not read again. */
function update(known: Map<string, State>, ids: string[], read: (id: string) => State | undefined): string[] {
  const present = new Set(ids);
  const changed = [...known.keys()].filter((id) => !present.has(id));
  for (const id of changed) known.delete(id);
  for (const id of ids) {
    if (known.get(id) === 'ended') continue;
    const state = ifReadable(() => read(id)) ?? 'unreadable';
    if (state !== known.get(id)) changed.push(id);
    known.set(id, state);
  }
  return changed;
}

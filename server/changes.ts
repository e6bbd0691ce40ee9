import type { IncomingMessage, ServerResponse } from 'node:http';
import { createChannel, createSession } from 'better-sse';
import type { Catalog } from '../replay/catalog.ts';
import type { Change } from './api.ts';
import type { Topic } from './calls.ts';
import type { IndexVersion } from './viewing/api.ts';
import { indexOf, type LabIndex } from './viewing/lab-index.ts';

const POLL_MS = 500;

/**
 * Tells listeners what any process has done to the lab. It polls, because no file changes when a recording process is
 * killed, and because the folder may not exist yet or may be on a network drive.
 */
export class ChangeFeed {
  private readonly index: LabIndex;
  private readonly channel = createChannel();
  private readonly timer = setInterval(() => this.channel.sessionCount > 0 && void this.poll(), POLL_MS);
  private told: IndexVersion | undefined;

  constructor(catalog: Catalog) {
    this.index = indexOf(catalog);
  }

  /** The listener hears of all that happens after its stream opens. */
  async add(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await this.poll(true);
    if (!request.socket.destroyed) this.channel.register(await createSession(request, response, { retry: 1000 }));
  }

  announce(topic: Topic): void {
    this.channel.broadcast(topic, 'topic');
  }

  close(): void {
    clearInterval(this.timer);
  }

  private async poll(thorough = false): Promise<void> {
    // A folder that cannot be listed is reported to whoever asks for the library.
    await this.index.refresh(thorough).catch(() => undefined);
    const { told } = this;
    this.told = this.index.version;
    if (told && told.revision !== this.told.revision)
      this.channel.broadcast(this.index.idsSince(told) satisfies Change);
  }
}

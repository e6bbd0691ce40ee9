import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { RunEvent } from '../../../core/events.ts';
import type { Job, Seen } from '../../../server/work/api.ts';
import { fromBase64 } from '../../data/base64.ts';
import { LabAway, type DataSource } from '../../data/source.ts';
import { Store } from '../../data/store.ts';
import { useWorkspace } from '../../data/workspace.ts';

/** Between two asks, which makes some 20 frames a second at the most. */
const GAP_MS = 40;
const RETRY_MS = 1000;

export type JobFeed = Store<{ job?: Job; events: RunEvent[]; frame?: ImageBitmap; error?: string }>;

/** Follows a job to its end. It asks for the next news only when it has drawn the last, and not at all while hidden. */
export function useJobFeed(id: string): JobFeed {
  const { source } = useWorkspace();
  const [feed] = useState<JobFeed>(() => new Store({ events: [] }));
  useEffect(() => {
    const stop = new AbortController();
    follow(source, id, feed, stop.signal).catch((error: unknown) => feed.update({ error: messageOf(error) }));
    return () => stop.abort();
  }, [source, id, feed]);
  return feed;
}

async function follow(source: DataSource, id: string, feed: JobFeed, signal: AbortSignal): Promise<void> {
  let seen: Seen | undefined;
  while (!signal.aborted) {
    const news =
      document.hidden && seen ? undefined : await source.call('watchJob', { job: id, seen }).catch(unlessAway);
    if (news && !signal.aborted) {
      const before = news.seen.run === seen?.run ? feed.value.events : [];
      const frame = news.frame && (await createImageBitmap(fromBase64(news.frame)).catch(() => undefined));
      feed.update({
        job: JSON.stringify(news.job) === JSON.stringify(feed.value.job) ? feed.value.job : news.job,
        events: news.events.length > 0 ? [...before, ...news.events] : before,
        ...(frame && { frame }),
      });
      seen = news.seen;
      if (news.job.state === 'ended' && !news.more) return;
    }
    await new Promise((resolve) => setTimeout(resolve, news ? GAP_MS : RETRY_MS));
  }
}

function unlessAway(error: unknown): undefined {
  if (error instanceof LabAway) return undefined;
  throw error;
}

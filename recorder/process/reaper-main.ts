// Standard input closes when the lab ends, however it ends. Whatever is still listed then is cleared away.
import fs from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { settleArrival } from '../store/arrival.ts';
import { endTree } from './end-tree.ts';
import type { Leftover, ReaperMessage } from './reaper.ts';

/** Long enough for ffmpeg to write its last fragment. */
const GRACE_MS = 1500;

const leftovers = new Map<string, Leftover>();
for await (const line of createInterface({ input: process.stdin })) {
  const { key, leftover } = JSON.parse(line) as ReaperMessage;
  if (leftover) leftovers.set(key, leftover);
  else leftovers.delete(key);
}

const all = [...leftovers.values()];
await Promise.allSettled(all.flatMap((each) => ('tree' in each ? endTree(each.tree, GRACE_MS) : [])));
await Promise.allSettled(
  all.flatMap((each) => ('folder' in each ? fs.rm(each.folder, { recursive: true, force: true, maxRetries: 5 }) : [])),
);
for (const each of all) if ('arrival' in each) settleArrival(each.arrival);

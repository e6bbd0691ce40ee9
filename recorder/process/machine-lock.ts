import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';
import { parseJson } from '../../core/json.ts';
import { ownerSchema } from '../../core/run.ts';
import { writeAtomically } from '../store/atomic-write.ts';
import { isGone, thisProcess } from './owner.ts';
import type { Scope } from './scope.ts';

const RETRY_MS = 100;
let claims = 0;

/**
 * Waits for one of some things that only one run may use at a time, such as a phone or the user's screen, and holds
 * it until the scope closes. It holds against every lab of this user, and a lab that is killed lets go.
 */
export async function takeOneOf(names: string[], scope: Scope, signal: AbortSignal): Promise<string> {
  for (;;) {
    const name = names.find((each) => tryToTake(each, scope));
    if (name !== undefined) return name;
    // Uneven, so that two who backed off from each other do not meet again.
    await sleep(RETRY_MS * (1 + Math.random()), undefined, { signal });
  }
}

/** Puts down a claim, and keeps it only if no living process has one too. */
function tryToTake(name: string, scope: Scope): boolean {
  const key = createHash('sha256').update(name).digest('hex').slice(0, 16);
  const folder = path.join(envPaths('failure-lab', { suffix: '' }).cache, 'locks');
  const mine = path.join(folder, `${key}-${process.pid}-${++claims}.json`);
  fs.mkdirSync(folder, { recursive: true });
  writeAtomically(mine, JSON.stringify(thisProcess()));
  const others = fs.readdirSync(folder).filter((file) => file.startsWith(key) && file.endsWith('.json'));
  const taken = others.map((file) => path.join(folder, file)).some((file) => file !== mine && isLive(file));
  if (taken) fs.rmSync(mine);
  else scope.defer(() => fs.rmSync(mine, { force: true }));
  return !taken;
}

function isLive(claim: string): boolean {
  try {
    const owner = ownerSchema.parse(parseJson(fs.readFileSync(claim, 'utf8')));
    if (!isGone(owner)) return true;
  } catch {
    // It has just been withdrawn, or is no claim.
  }
  fs.rmSync(claim, { force: true });
  return false;
}

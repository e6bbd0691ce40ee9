import { setTimeout as sleep } from 'node:timers/promises';
import { LabFault } from '../../../../core/errors.ts';
import { takeOneOf } from '../../../process/machine-lock.ts';
import { Scope } from '../../../process/scope.ts';
import type { AdbServer } from './adb-server.ts';
import { describeState, Device } from './device.ts';

/** A device is offline for a moment after it connects, and unlisted for a moment after a server starts. */
const READY_PATIENCE_MS = 3000;
const LOCK = 'android device ';

/** Queues for one of the wanted devices that are ready, and keeps it until the scope closes. */
export async function takeDevice(
  server: AdbServer,
  wanted: string[],
  scope: Scope,
  signal: AbortSignal,
): Promise<Device> {
  for (;;) {
    const locks = (await readyDevices(server, wanted, signal)).map((serial) => LOCK + serial);
    const claim = new Scope();
    scope.defer(async () => void (await claim.close()));
    const device = new Device(server, (await takeOneOf(locks, claim, signal)).slice(LOCK.length), scope);
    // It may have gone while this run waited for it.
    if (!(await device.problem())) return device;
    await claim.close();
  }
}

export async function readyDevices(
  server: AdbServer,
  wanted: string[],
  signal: AbortSignal,
  patienceMs = READY_PATIENCE_MS,
): Promise<string[]> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    const states = await server.devices();
    const serials = wanted.includes('any') ? [...states.keys()] : wanted;
    const ready = serials.filter((serial) => states.get(serial) === 'device');
    if (ready.length > 0) return ready;
    if (performance.now() > deadline) throw new LabFault(describeShortage(serials, states));
    await sleep(50, undefined, { signal });
  }
}

function describeShortage(serials: string[], states: Map<string, string>): string {
  if (serials.length === 0) return 'No Android device is connected. Plug one in, or start an emulator.';
  const others = [...states.keys()].filter((serial) => !serials.includes(serial));
  const problems = serials.map((serial) => describeState(serial, states.get(serial)));
  return [...problems, ...(others.length > 0 ? [`adb also lists ${others.join(', ')}.`] : [])].join(' ');
}

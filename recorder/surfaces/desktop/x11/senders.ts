import { EVENT } from './record.ts';

export type Sender = 'program' | 'person';

interface Happening {
  type: number;
  /** The keycode or button. */
  detail: number;
  time: number;
}

/** A faked event that has not come by now changed nothing, like the release of a key that was up. */
const FAKED_PATIENCE_MS = 1000;

/** Tells who caused a device event: a program if one asked the server for it, and otherwise a person. */
export class Senders {
  private faked: Happening[] = [];
  /** Who holds each key, since the server repeats a held one on its own. */
  private readonly holders = new Map<number, Sender>();

  expect(request: Happening): void {
    this.faked.push(request);
  }

  of({ type, detail, time }: Happening): Sender {
    this.faked = this.faked.filter((request) => time - request.time < FAKED_PATIENCE_MS);
    const index = this.faked.findIndex(
      (each) => each.type === type && (type === EVENT.motion || each.detail === detail),
    );
    if (index !== -1) this.faked.splice(index, 1);
    const isKey = type === EVENT.keyDown || type === EVENT.keyUp;
    const by = index === -1 ? ((isKey ? this.holders.get(detail) : undefined) ?? 'person') : 'program';
    if (type === EVENT.keyDown) this.holders.set(detail, by);
    else if (type === EVENT.keyUp) this.holders.delete(detail);
    return by;
  }
}

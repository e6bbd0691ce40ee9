import type { RecordedData, RecordRange } from 'x11';
import { wordsOf, type XAddress, type XConnection } from '../../../../tasks/linux-desktop/x11/connection.ts';
import type { Scope } from '../../../process/scope.ts';
import { openDisplay } from './display.ts';

export const EVENT = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6, clientMessage: 33 };
const REQUEST = {
  setSelectionOwner: 22,
  sendEvent: 25,
  warpPointer: 41,
  setInputFocus: 42,
  changeKeyboardMapping: 100,
};
const XTEST_FAKE_INPUT = 2;
/** SetMap and GetKbdByName, by which xkbcomp and setxkbmap change the layout. */
const XKB_LAYOUT_CHANGES = [9, 23];
const EVENT_BYTES = 32;
/** The server hands over what it has recorded only when it next writes to some client. */
const NUDGE_MS = 40;

/** One thing that the server did or was asked to do, in the order that it happened. */
export type Recorded = { time: number } & (
  | { what: 'device'; event: Buffer }
  /** A program asked for a device event of this type, which is yet to come. */
  | { what: 'faked'; type: number; detail: number }
  | { what: 'sent'; client: number; window: number; propagate: number; mask: number; event: Buffer }
  | { what: 'focus'; client: number; window: number }
  | { what: 'copy'; client: number; selection: number }
  | { what: 'remap'; keycode: number; keysyms: number[] }
  | { what: 'layout' }
);

/** Watches every client's input through the RECORD extension. Resolves once it has begun. */
export async function recordInput(
  address: XAddress,
  control: XConnection,
  scope: Scope,
  onRecorded: (batch: Recorded[]) => void,
): Promise<void> {
  // A connection that records can do nothing else.
  const x = await openDisplay(address, scope);
  const record = await x.extension('record');
  const [xtest = 0, xkb = 0] = await Promise.all(['XTEST', 'XKEYBOARD'].map((name) => opcodeOf(x, name)));
  const only = (code: number): { first: number; last: number } => ({ first: code, last: code });
  const ofExtension = (major: number, minors: number[]): RecordRange[] =>
    major ? minors.map((minor) => ({ extRequests: { major: only(major), minor: only(minor) } })) : [];
  const ranges = [
    { deviceEvents: { first: EVENT.keyDown, last: EVENT.motion } },
    ...Object.values(REQUEST).map((code) => ({ coreRequests: only(code) })),
    ...ofExtension(xtest, [XTEST_FAKE_INPUT]),
    ...ofExtension(xkb, XKB_LAYOUT_CHANGES),
  ];
  const context = x.client.AllocID();
  record.CreateContext(context, 0, [record.CS.AllClients], ranges);
  await x.ask<void>((done) => {
    const onData = (reply: RecordedData): void => {
      if (reply.category === record.Category.StartOfData) done(null);
      else if (reply.category === record.Category.FromServer) onRecorded(deviceEvents(reply.data));
      else if (reply.category === record.Category.FromClient && !reply.clientSwapped) {
        onRecorded(requestsIn(reply.data).flatMap((request) => read(request, reply, xtest, xkb)));
      }
      // The package keeps every reply until the recording ends.
      reply.data = Buffer.alloc(0);
    };
    record.EnableContext(context, onData, (error) => done(error));
  });
  const nudge = setInterval(() => void control.sync().catch(() => {}), NUDGE_MS);
  scope.defer(() => clearInterval(nudge));
}

async function opcodeOf(x: XConnection, name: string): Promise<number> {
  const { present, majorOpcode } = await x.ask<{ present: number; majorOpcode: number }>((done) =>
    x.client.QueryExtension(name, done),
  );
  return present ? majorOpcode : 0;
}

function deviceEvents(data: Buffer): Recorded[] {
  return Array.from({ length: Math.floor(data.length / EVENT_BYTES) }, (_, index) => {
    const event = data.subarray(index * EVENT_BYTES, (index + 1) * EVENT_BYTES);
    return { what: 'device', time: event.readUInt32LE(4), event };
  });
}

function requestsIn(data: Buffer): Buffer[] {
  const requests: Buffer[] = [];
  for (let at = 0; at + 4 <= data.length;) {
    // A length of 0 marks a big request, whose real length follows.
    const words = data.readUInt16LE(at + 2) || (at + 8 <= data.length ? data.readUInt32LE(at + 4) : 0);
    if (words === 0) break;
    requests.push(data.subarray(at, at + words * 4));
    at += words * 4;
  }
  return requests;
}

/** Requests are recorded before the server checks them, so one may be too short. */
function read(request: Buffer, reply: RecordedData, xtest: number, xkb: number): Recorded[] {
  const { serverTime: time, xidBase: client } = reply;
  const [opcode, detail = 0, , , fifth = 0, sixth = 0] = request;
  const [, window = 0, second = 0] = wordsOf(request.subarray(0, 12));
  switch (opcode) {
    case xtest:
      return [{ what: 'faked', time, type: fifth, detail: sixth }];
    case xkb:
      return [{ what: 'layout', time }];
    case REQUEST.warpPointer:
      return [{ what: 'faked', time, type: EVENT.motion, detail: 0 }];
    case REQUEST.setSelectionOwner:
      return window ? [{ what: 'copy', time, client, selection: second }] : [];
    case REQUEST.setInputFocus:
      return [{ what: 'focus', time, client, window }];
    case REQUEST.sendEvent: {
      const event = request.subarray(12);
      return event.length === EVENT_BYTES
        ? [{ what: 'sent', time, client, window, propagate: detail, mask: second, event }]
        : [];
    }
    case REQUEST.changeKeyboardMapping: {
      const keysyms = wordsOf(request.subarray(8));
      return Array.from({ length: detail }, (_, index) => ({
        what: 'remap',
        time,
        keycode: fifth + index,
        keysyms: keysyms.slice(index * sixth, (index + 1) * sixth),
      }));
    }
    default:
      return [];
  }
}

import type { EventEmitter } from 'node:events';
import { Message, MessageType, sessionBus, type MessageBus, type Variant } from '@jellybrick/dbus-next';

/** An accessible object: its app's name on the bus, and its path there. */
export type Ref = [app: string, path: string];

export interface Signal {
  /** The object that it is about, as `keyOf` writes it. */
  source: string;
  /** Such as `StateChanged:focused`. */
  name: string;
  data: unknown;
}

/** Takes what must be done to end a connection. */
type Defer = (close: () => void) => void;

export class NoAnswer extends Error {}

const PREFIX = 'org.a11y.atspi.';
const DAEMON: Ref = ['org.freedesktop.DBus', '/org/freedesktop/DBus'];
const REGISTRY = 'org.a11y.atspi.Registry';
const START_PATIENCE_MS = 30_000;
const CALL_PATIENCE_MS = 5000;
const EVENTS = [
  'window:',
  'object:state-changed',
  'object:children-changed',
  'object:text-changed',
  'object:property-change',
  'object:selection-changed',
  'object:bounds-changed',
  'object:visible-data-changed',
];

export function keyOf(ref: Ref): string {
  return ref.join('');
}

/** The bus on which a session's apps offer their accessibility trees. */
export class AccessibilityBus {
  readonly address: string;
  private readonly bus: MessageBus;
  private readonly pids = new Map<string, number>();

  /** Asking the session bus for it is what starts it. */
  static async open(sessionAddress: string, defer: Defer): Promise<AccessibilityBus> {
    const session = connect(sessionAddress, defer);
    const launcher: Ref = ['org.a11y.Bus', '/org/a11y/bus'];
    const address = await send<string>(session, START_PATIENCE_MS, launcher, 'org.a11y.Bus.GetAddress');
    return new AccessibilityBus(address, connect(address, defer));
  }

  private constructor(address: string, bus: MessageBus) {
    this.address = address;
    this.bus = bus;
  }

  /** Apps send signals, and keep the cache that is quick to read, only once someone has registered. */
  async register(): Promise<void> {
    const { bus } = this;
    const registry: Ref = [REGISTRY, '/org/a11y/atspi/registry'];
    for (const event of EVENTS) await send(bus, START_PATIENCE_MS, registry, `${REGISTRY}.RegisterEvent`, 's', [event]);
    for (const group of ['Object', 'Window']) {
      const rule = `type='signal',interface='${PREFIX}Event.${group}'`;
      await send(bus, START_PATIENCE_MS, DAEMON, 'org.freedesktop.DBus.AddMatch', 's', [rule]);
    }
  }

  onSignal(listener: (signal: Signal) => void): void {
    this.bus.on('message', ({ type, interface: group, sender = '', path = '', member, body }) => {
      if (type !== MessageType.SIGNAL || !group?.startsWith(`${PREFIX}Event.`)) return;
      const [detail, , , data] = body as [string, number, number, Variant | undefined];
      listener({ source: keyOf([sender, path]), name: `${member}:${detail}`, data: data?.value });
    });
  }

  /** `method` is such as `Component.GetExtents`. */
  call<T>(ref: Ref, method: string, signature?: string, body?: unknown[]): Promise<T> {
    return send(this.bus, CALL_PATIENCE_MS, ref, PREFIX + method, signature, body);
  }

  async property<T>(ref: Ref, group: string, name: string): Promise<T> {
    const get = 'org.freedesktop.DBus.Properties.Get';
    return (await send<Variant<T>>(this.bus, CALL_PATIENCE_MS, ref, get, 'ss', [PREFIX + group, name])).value;
  }

  async apps(): Promise<{ root: Ref; pid?: number }[]> {
    const roots = await this.call<Ref[]>([REGISTRY, '/org/a11y/atspi/accessible/root'], 'Accessible.GetChildren');
    return Promise.all(roots.map(async (root) => ({ root, pid: await this.pidOf(root[0]).catch(() => undefined) })));
  }

  private async pidOf(app: string): Promise<number> {
    const method = 'org.freedesktop.DBus.GetConnectionUnixProcessID';
    const pid = this.pids.get(app) ?? (await send<number>(this.bus, CALL_PATIENCE_MS, DAEMON, method, 's', [app]));
    this.pids.set(app, pid);
    return pid;
  }
}

const failures = new WeakMap<MessageBus, Error>();

function connect(busAddress: string, defer: Defer): MessageBus {
  const bus = sessionBus({ busAddress });
  // Its types leave this event out.
  (bus as EventEmitter).on('error', (error: Error) => failures.set(bus, error));
  defer(() => {
    failures.set(bus, new Error('the bus is closed'));
    bus.disconnect();
  });
  return bus;
}

async function send<T>(
  bus: MessageBus,
  patienceMs: number,
  [destination, path]: Ref,
  method: string,
  signature = '',
  body: unknown[] = [],
): Promise<T> {
  const failure = failures.get(bus);
  if (failure) throw failure;
  const dot = method.lastIndexOf('.');
  const [group, member] = [method.slice(0, dot), method.slice(dot + 1)];
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    const giveUp = (): void => reject(failures.get(bus) ?? new NoAnswer(`no answer came within ${patienceMs / 1000}s`));
    timer = setTimeout(giveUp, patienceMs);
  });
  try {
    const message = new Message({ destination, path, interface: group, member, signature, body });
    return (await Promise.race([bus.call(message), silence]))?.body[0] as T;
  } finally {
    clearTimeout(timer);
  }
}

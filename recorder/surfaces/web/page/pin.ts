// Pins the clock and chance, in a page's own world or in a worker. The probe has a world of its own, and rrweb has
// taken its copy of `Date.now` before this runs, so both keep true time.

/** Given by the function that the lab wraps this in. `exempt` is an origin whose pages are left alone. */
declare const PINNED: { shiftMs?: number; seed?: number; exempt?: string };

type Method = (...args: unknown[]) => unknown;

const done = Symbol.for('faillab.pin');
if (!(done in globalThis) && location.origin !== PINNED.exempt) {
  Object.defineProperty(globalThis, done, { value: true });
  if (PINNED.shiftMs !== undefined) shiftClock(PINNED.shiftMs);
  if (PINNED.seed !== undefined) seedChance(PINNED.seed);
}

function shiftClock(shiftMs: number): void {
  const TrueDate = Date;
  const trueNow = Date.now.bind(Date);
  const now = (): number => trueNow() + shiftMs;
  TrueDate.now = now;
  globalThis.Date = TrueDate.prototype.constructor = new Proxy(TrueDate, {
    apply: () => new TrueDate(now()).toString(),
    construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [now()], made) as object,
  });
  Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + shiftMs, configurable: true });

  const formats = Intl.DateTimeFormat.prototype;
  const format = Object.getOwnPropertyDescriptor(formats, 'format');
  const toParts = Reflect.get(formats, 'formatToParts');
  Object.defineProperty(formats, 'format', {
    get(this: Intl.DateTimeFormat) {
      const bound = format?.get?.call(this) as Method;
      return (date: unknown = now()) => bound(date);
    },
  });
  formats.formatToParts = function (date = now()) {
    return toParts.call(this, date);
  };

  const temporal = Reflect.get(globalThis, 'Temporal') as { Now: Record<string, Method> } | undefined;
  if (!temporal) return;
  const { Now } = temporal;
  const trueZoned = Now.zonedDateTimeISO?.bind(Now);
  const zoned = (zone: unknown): Record<string, Method> =>
    (trueZoned?.(zone) as { add: Method } | undefined)?.add({ milliseconds: shiftMs }) as Record<string, Method>;
  Object.assign(Now, {
    zonedDateTimeISO: zoned,
    instant: () => zoned('UTC').toInstant?.(),
    plainDateTimeISO: (zone: unknown) => zoned(zone).toPlainDateTime?.(),
    plainDateISO: (zone: unknown) => zoned(zone).toPlainDate?.(),
    plainTimeISO: (zone: unknown) => zoned(zone).toPlainTime?.(),
  });
}

/** Each path has a sequence of its own, or a page and its frames would make up the same ids. */
function seedChance(seed: number): void {
  // The path of a blob's address is itself random.
  const path = location.protocol === 'blob:' ? '' : location.pathname;
  let state = [...path].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0), seed);
  // A counter, put through MurmurHash3's last mixing step.
  const next = (): number => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  Math.random = () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53;

  const fill = crypto.getRandomValues.bind(crypto);
  crypto.getRandomValues = (array) => {
    // The true one first, for the errors that it throws.
    const { buffer, byteOffset, byteLength } = fill(array) as ArrayBufferView;
    new Uint8Array(buffer, byteOffset, byteLength).set(Array.from({ length: byteLength }, next));
    return array;
  };
  const digit = (place: string): string => (place === 'x' ? next() % 16 : 8 + (next() % 4)).toString(16);
  const uuid = (): string => 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, digit);
  if ('randomUUID' in crypto) Reflect.set(crypto, 'randomUUID', uuid);
}

export {};

// The lines of a trace, in one form for its versions 3 to 10.
import { z } from 'zod';
import { InputError } from '../../../core/errors.ts';
import { isFields, type Fields } from '../../../core/json.ts';
import { boxSchema, pointSchema, sizeSchema, type Box, type Point } from '../../../core/ui.ts';

const VERSIONS = { oldest: 3, newest: 10 };

const words = z.string().optional();
const time = z.number().optional();
const fields = z.record(z.string(), z.unknown());
/** Up to version 8 a file is named by `sha1`, within resources/. */
const stored = { file: words, sha1: words, _file: words, _sha1: words };
const begun = {
  callId: z.string(),
  startTime: z.number(),
  class: z.string(),
  method: z.string(),
  apiName: words,
  title: words,
  parentId: words,
  params: fields.optional(),
  pageId: words,
  wallTime: time,
};
const failure = z.object({ message: words, error: z.object({ message: words }).optional() });
const ended = {
  callId: z.string(),
  endTime: z.number(),
  error: failure.optional(),
  result: z.unknown().optional(),
  point: pointSchema.optional(),
  log: z.array(z.string()).optional(),
};

const snapshotSchema = z.object({
  callId: words,
  phase: words,
  snapshotName: words,
  pageId: z.string(),
  frameId: z.string(),
  frameUrl: z.string(),
  doctype: words,
  html: z.unknown(),
  viewport: sizeSchema,
  timestamp: z.number(),
  isMainFrame: z.boolean(),
  resourceOverrides: z.array(z.object({ url: z.string(), ...stored })).optional(),
});
export type FrameSnapshot = z.infer<typeof snapshotSchema>;

const lineSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('context-options'),
    version: z.number(),
    browserName: words,
    playwrightVersion: words,
    platform: words,
    title: words,
    wallTime: time,
    monotonicTime: time,
  }),
  z.object({ type: z.literal('before'), ...begun }),
  z.object({ type: z.literal('after'), ...ended }),
  z.object({ type: z.literal('action'), ...begun, ...ended, inputSnapshot: words }),
  z.object({ type: z.literal('input'), callId: z.string(), point: pointSchema.optional(), box: boxSchema.optional() }),
  z.object({ type: z.literal('log'), callId: z.string(), time: z.number(), message: z.string() }),
  z.object({ type: z.literal('frame-snapshot'), snapshot: snapshotSchema }),
  z.object({ type: z.enum(['screencast-frame', 'screenshot']), pageId: z.string(), timestamp: z.number(), ...stored }),
  z.object({
    type: z.literal('event'),
    time: z.number(),
    method: z.string(),
    params: fields.optional(),
    pageId: words,
  }),
  z.object({ type: z.literal('console'), time: z.number(), messageType: z.string(), text: z.string(), pageId: words }),
  z.object({ type: z.enum(['stdout', 'stderr']), timestamp: z.number(), text: words }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    type: z.literal('resource-snapshot'),
    snapshot: z.object({
      _monotonicTime: time,
      pageref: words,
      request: z.object({ method: z.string(), url: z.string() }),
      response: z.object({
        status: z.number(),
        _failureText: words,
        content: z.object({ mimeType: words, ...stored }).optional(),
      }),
    }),
  }),
]);
export type Line = z.infer<typeof lineSchema>;
export type LineOf<T extends Line['type']> = Line & { type: T };

/** One call of Playwright's API, from the lines that share its id. */
export interface Call extends Omit<LineOf<'before'>, 'type'> {
  /** Absent where the trace ends first. */
  endTime?: number;
  error?: string;
  result?: unknown;
  /** Playwright got as far as sending the input. */
  input?: { point?: Point; box?: Box };
  log: { time?: number; message: string }[];
}

/** What one `.trace` file and its `.network` hold: a browser context's, or the test runner's. */
export interface Context {
  options?: LineOf<'context-options'>;
  /** Added to its times, this gives milliseconds since the Unix epoch. */
  epoch?: number;
  calls: Call[];
  lines: Line[];
  /** How many starts and ends of calls are not as they should be. */
  unread: number;
}

/** Lines of kinds that the lab has no use for are passed over. */
export function readContext(written: unknown[]): Context {
  let unread = 0;
  const lines = written.map(flattened).flatMap((value) => {
    const { data } = lineSchema.safeParse(value);
    if (!data && isFields(value) && /^(before|after|action)$/.test(String(value.type))) unread++;
    return data ?? [];
  });
  const [options] = linesOf(lines, 'context-options');
  checkVersion(options?.version);
  const calls = new Map<string, Call>();
  for (const line of lines) {
    if (line.type === 'before' || line.type === 'action')
      calls.set(line.callId, { ...line, error: undefined, log: [] });
    const call = 'callId' in line ? calls.get(line.callId) : undefined;
    if (!call) continue;
    if (line.type === 'input') call.input = line;
    else if (line.type === 'log') call.log.push(line);
    else if (line.type === 'after' || line.type === 'action') {
      call.endTime = line.endTime;
      call.result = line.result;
      call.error = line.error && (line.error.message ?? line.error.error?.message ?? 'It failed.');
      call.log.push(...(line.log ?? []).map((message) => ({ message })));
      if (line.point || (line.type === 'action' && line.inputSnapshot)) call.input ??= { point: line.point };
    }
  }
  const ordered = [...calls.values()].sort((a, b) => a.startTime - b.startTime);
  // Before version 7 only the calls tie the two clocks together.
  const dated = ordered.find(({ wallTime }) => wallTime);
  const [wall, monotonic] = options?.monotonicTime
    ? [options.wallTime, options.monotonicTime]
    : [dated?.wallTime ?? options?.wallTime, (dated ?? ordered[0])?.startTime];
  return {
    options,
    epoch: wall && monotonic !== undefined ? wall - monotonic : undefined,
    calls: ordered,
    lines,
    unread,
  };
}

export function linesOf<T extends Line['type']>(lines: Line[], type: T): LineOf<T>[] {
  return lines.filter((line): line is LineOf<T> => line.type === type);
}

export function fileOf(named: Partial<Record<keyof typeof stored, string>> = {}): string | undefined {
  const old = named.sha1 ?? named._sha1;
  return named.file ?? named._file ?? (old && `resources/${old}`);
}

function checkVersion(version: number | undefined): void {
  if (version === undefined) return;
  const reads = `It is a trace of version ${version}, and this Failure Lab reads ${VERSIONS.oldest} to ${VERSIONS.newest}.`;
  if (version > VERSIONS.newest) throw new InputError(`${reads} Update it.`);
  if (version < VERSIONS.oldest) throw new InputError(`${reads} Record it again with a newer Playwright.`);
}

/** Version 3 keeps a call or an event in `metadata`. */
function flattened(line: unknown): unknown {
  if (!isFields(line) || !isFields(line.metadata)) return line;
  const { id, type, startTime, snapshots, internal, ...rest } = line.metadata;
  if (internal) return undefined;
  const sent =
    Array.isArray(snapshots) && snapshots.some((each: Fields) => each.title === 'action' || each.title === 'input');
  return {
    ...rest,
    type: line.type,
    callId: id,
    class: type,
    startTime,
    time: startTime,
    inputSnapshot: sent ? 'input' : undefined,
  };
}

import { stripVTControlCharacters } from 'node:util';
import { counted } from '../../../core/counted.ts';
import { InputError } from '../../../core/errors.ts';
import { ofType } from '../../../core/events.ts';
import { countUpTo } from '../../../core/steps.ts';
import { convert, nameOf, type Setting } from '../convert/convert.ts';
import type { Draft } from '../convert/draft.ts';
import { pictureOf } from '../convert/pictures.ts';
import { parseLines, textOf } from '../convert/text.ts';
import type { Importer } from '../importer.ts';
import { ContextWriter } from './context-writer.ts';
import { openFiles, type Files } from './files.ts';
import { fileOf, linesOf, readContext, type Context } from './trace.ts';

const WHAT = 'a Playwright trace';
const TRACE = /^[^/]+\.trace$/;
const UNWATCHED =
  'inputs are as Playwright logged them, and a target is known only where a call had a locator. There are no UI trees';
/** What a rebuilt page needs. */
const SHOWN = /^(text\/css|image\/|font\/|application\/(x-)?font)/i;

export const playwrightTrace: Importer = {
  what: WHAT,
  async recognises(source) {
    const files = await openFiles(source);
    files?.close();
    return (
      files?.names.some((name) => TRACE.test(name) && (!source.isFolder || /^(\d+-)?(trace|test)\./.test(name))) ??
      false
    );
  },
  async bring(source, importing) {
    const files = (await openFiles(source)) as Files;
    try {
      const cutOff: string[] = [];
      const contexts: Context[] = [];
      for (const trace of files.names.filter((name) => TRACE.test(name)).sort()) {
        const written: unknown[][] = [];
        for (const name of [trace, trace.replace(/trace$/, 'network')]) {
          const data = await files.read(name);
          const lines = parseLines(data ? textOf(data) : '', name);
          if (lines.cutOff) cutOff.push(`line ${lines.cutOff} of ${name} is cut off`);
          written.push(lines.rows.map(({ value }) => value));
        }
        contexts.push(readContext(written.flat()));
      }
      if (contexts.every(({ calls }) => calls.length === 0)) throw new InputError('This trace holds no call.');
      const write = (draft: Draft): Promise<Setting> => {
        for (const reason of cutOff) draft.missing('last event', reason);
        return writeTrace(contexts, files, source.path, draft);
      };
      const content = contexts.flatMap(({ lines }) => lines);
      const noPictures = content.some(({ type }) => type === 'screencast-frame')
        ? "the screencast's pictures are not in the trace"
        : 'the trace has no screencast. Record it with screenshots: true';
      return await convert(
        source,
        { kind: 'playwright', what: WHAT, content, unwatched: UNWATCHED, noPictures, write },
        importing,
      );
    } finally {
      files.close();
    }
  },
};

async function writeTrace(contexts: Context[], files: Files, file: string, draft: Draft): Promise<Setting> {
  const runner = contexts.find(({ calls }) => calls.some((call) => call.class === 'Test'));
  const browsers = contexts.filter((context) => context !== runner);
  const timed = (browsers.some(({ calls }) => calls.length > 0) ? browsers : contexts).filter(
    ({ calls }) => calls.length > 0,
  );
  const start = Math.min(...timed.map(({ epoch = 0, calls }) => epoch + (calls[0]?.startTime ?? 0)));
  const clockOf =
    ({ epoch = timed[0]?.epoch ?? 0 }: Context) =>
    (time: number) =>
      Math.max(0, epoch + time - start);
  const windows = new Map<string, string>();
  const windowOf = (pageId: string): string => {
    if (!windows.has(pageId)) windows.set(pageId, `w${windows.size + 1}`);
    return windows.get(pageId) as string;
  };

  const lost = new Set<string>();
  const read = async (name: string | undefined): Promise<Buffer | undefined> => {
    const data = name === undefined ? undefined : await files.read(name);
    if (name !== undefined && !data) lost.add(name);
    return data;
  };
  const turns: ContextWriter['turns'] = [];
  for (const context of browsers) {
    const writer = new ContextWriter(context, draft, clockOf(context), windowOf);
    writer.write();
    turns.push(...writer.turns);
    await writeNetwork(context, clockOf(context), read, draft);
  }
  turns.sort((a, b) => a.t - b.t);
  await addFrames(
    browsers.flatMap((context) => picturesOf(context, clockOf(context))),
    turns,
    read,
    draft,
  );
  for (const context of contexts)
    for (const line of context.lines)
      if ((line.type === 'stdout' || line.type === 'stderr') && line.text)
        draft.emit(clockOf(context)(line.timestamp), { type: 'agent.output', stream: line.type, text: line.text });

  writeEnding(runner, draft);
  draft.missing('model calls', 'a trace holds only what was asked of the browser');
  if (ofType(draft.events, 'snapshot').length === 0)
    draft.missing('pages', 'the trace has no DOM snapshots. Record it with snapshots: true');
  const unread = contexts.reduce((sum, context) => sum + context.unread, 0);
  if (unread > 0) draft.missing('calls', `${counted(unread, 'line')} of the trace could not be read`);
  if (lost.size > 0)
    draft.missing('pictures and style sheets', `the trace names ${counted(lost.size, 'file')} that it does not hold`);
  const { options } = browsers[0] ?? runner ?? {};
  const title = contexts.find((context) => context.options?.title)?.options?.title;
  return {
    task: title ?? nameOf(file.replace(/\.trace\.zip$/, '')),
    surface: 'web',
    instruction: title,
    agent: runner ? 'Playwright Test' : 'Playwright',
    startedAt: timed[0]?.epoch === undefined ? undefined : start,
    versions: {
      playwright: options?.playwrightVersion,
      browser: options?.browserName,
      os: options?.platform,
      'trace format': options && String(options.version),
    },
  };
}

type Read = (name: string | undefined) => Promise<Buffer | undefined>;

/** Headers, cookies and the bodies of documents and API calls stay behind. */
async function writeNetwork(
  { lines }: Context,
  clock: (time: number) => number,
  read: Read,
  draft: Draft,
): Promise<void> {
  const kept = new Set<string>();
  const keep = async (t: number, url: string, mime: string, name: string | undefined): Promise<void> => {
    if (kept.has(`${url} ${name}`)) return;
    kept.add(`${url} ${name}`);
    const data = await read(name);
    if (data) draft.emit(t, { type: 'resource', url, mime, blob: draft.put(data) });
  };
  for (const { snapshot } of linesOf(lines, 'resource-snapshot')) {
    const t = clock(snapshot._monotonicTime ?? 0);
    const { status, content, _failureText: error } = snapshot.response;
    if (status >= 400 || error)
      draft.emit(t, { type: 'request.failed', ...snapshot.request, status: status > 0 ? status : undefined, error });
    else if (content?.mimeType && SHOWN.test(content.mimeType))
      await keep(t, snapshot.request.url, content.mimeType, fileOf(content));
  }
}

interface Shot {
  t: number;
  pageId: string;
  file?: string;
}

/** The screencast, or failing that the screenshots round each call. */
function picturesOf({ lines }: Context, clock: (time: number) => number): Shot[] {
  const cast = linesOf(lines, 'screencast-frame');
  return (cast.length > 0 ? cast : linesOf(lines, 'screenshot')).map((line) => ({
    t: clock(line.timestamp),
    pageId: line.pageId,
    file: fileOf(line),
  }));
}

/** Each tab has a screencast of its own. The video shows the tab that the latest call was made on. */
async function addFrames(shots: Shot[], turns: Omit<Shot, 'file'>[], read: Read, draft: Draft): Promise<void> {
  shots.sort((a, b) => a.t - b.t);
  const frontAt = (t: number): string | undefined =>
    turns[Math.max(0, countUpTo(turns, t, (turn) => turn.t) - 1)]?.pageId;
  const switched = turns
    .filter(({ pageId }, at) => at > 0 && pageId !== turns[at - 1]?.pageId)
    .flatMap((turn) =>
      shots
        .filter(({ pageId, t }) => pageId === turn.pageId && t < turn.t)
        .slice(-1)
        .map((shot) => ({ ...shot, t: turn.t })),
    );
  for (const { t, file } of [...shots.filter(({ t, pageId }) => (frontAt(t) ?? pageId) === pageId), ...switched]) {
    const data = await read(file);
    const picture = data && pictureOf(data);
    if (picture)
      draft.frames.push({
        t,
        mime: picture.mime,
        width: picture.width,
        height: picture.height,
        read: () => read(file),
      });
  }
}

/** A test's own expectations are its oracle. */
function writeEnding(runner: Context | undefined, draft: Draft): void {
  const { end } = draft;
  const calls = runner?.calls ?? [];
  const errors = linesOf(runner?.lines ?? [], 'error').map(({ message }) => stripVTControlCharacters(message));
  const byId = new Map(calls.map((call) => [call.callId, call]));
  const isExpectation = (id = ''): boolean => id.startsWith('expect@') || byId.get(id)?.method === 'expect';
  // One that was tried again until it held failed the test only if the test says so.
  const checks = calls
    .filter((call) => isExpectation(call.callId) && !isExpectation(call.parentId) && call.endTime !== undefined)
    .filter((call) => call.error === undefined || errors.length > 0 || !runner?.options)
    .map(({ title, apiName, error }) => {
      const saw = stripVTControlCharacters(error ?? 'It held.').slice(0, 1000);
      return { check: title ?? apiName ?? 'expect', ok: error === undefined, saw, state: saw.split('\n', 1)[0] ?? '' };
    });
  for (const text of errors) draft.emit(end, { type: 'agent.output', stream: 'stderr', text: `${text}\n` });
  const unmet = checks.some(({ ok }) => !ok);
  // The test said that it had failed, so the failure is not a silent one.
  if (unmet) draft.emit(end, { type: 'agent.claim', success: false, text: errors[0]?.split('\n', 1)[0] });
  const last = ofType(draft.events, 'tool.result').at(-1);
  const broke = runner ? errors.length > 0 || calls.some((call) => !call.parentId && call.error) : last?.isError;
  const timedOut = errors.some((text) => /^Test timeout of/.test(text));
  draft.exit(end, timedOut ? 'timeout' : broke && !unmet ? 'error' : 'end');
  // Those that held before the test broke off do not make it a pass.
  if (unmet || (checks.length > 0 && !broke)) draft.emit(end, { type: 'oracle', passed: !unmet, checks });
  else draft.missing('oracle', broke && runner ? 'the test broke off' : 'the trace holds no expectation of a test');
}

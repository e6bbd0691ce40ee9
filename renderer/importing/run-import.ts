import { messageOf } from '../../core/errors.ts';
import { describeImport, type ImportedFile } from '../../core/importing.ts';
import type { ImportProgress } from '../../server/importing/api.ts';
import { toBase64 } from '../data/base64.ts';
import type { DataSource } from '../data/source.ts';
import { Store } from '../data/store.ts';
import { toast } from '../parts/toast.tsx';
import { campaignLink, go, runLink } from '../route.ts';
import type { Given, NamedFile } from './given.ts';

const HEAD_BYTES = 65_536;
const PIECE_BYTES = 4e6;

export interface Import extends ImportProgress {
  /** In bytes, while files are on their way to the lab. */
  sending?: { sent: number; of: number };
  stop(this: void): void;
}

/** An import goes on when its dialog is closed. */
export const imports = new Store<{ shown: boolean; latest?: Import }>({ shown: false });

let queue = Promise.resolve();

export function showImport(): void {
  const { latest } = imports.value;
  imports.update({ shown: true, latest: latest?.running ? latest : undefined });
}

/** By content, since a task, a history and a trajectory may all be `.json`. */
export async function recordingsAmong(given: Given[], source: DataSource): Promise<Given[]> {
  const isRecording = async ({ path, file }: Given): Promise<boolean> => {
    if (path !== undefined) return source.call('isRecording', { path });
    return !file || source.call('isRecording', { base64: await toBase64(file.slice(0, HEAD_BYTES)) });
  };
  const answers = await Promise.all(given.map(isRecording));
  // One that is only named like a recording counts too, so that the reader hears what is wrong with it.
  return given.filter(
    ({ name }, at) =>
      answers[at] || (answers.includes(true) ? /\.(json|zip|faillab)$/i : /\.(zip|faillab)$/i).test(name),
  );
}

/** `beside` are files that the recordings may name, such as screenshots. One import waits for another. */
export function runImport(source: DataSource, recordings: Given[], beside: Given[] = []): Promise<void> {
  if (recordings.length === 0) return Promise.resolve();
  imports.update({ shown: true });
  return (queue = queue.then(async () => announce(await follow(source, recordings, beside))));
}

export function linkOf({ about, campaigns: [campaign], runs: [run, ...others] }: ImportedFile): string | undefined {
  if (about) return runLink(about);
  if (campaign && (!run || others.length > 0)) return campaignLink(campaign);
  return run && runLink(run);
}

async function follow(source: DataSource, recordings: Given[], beside: Given[]): Promise<Import> {
  const ticket = crypto.randomUUID();
  let stopped = false;
  const stop = (): void => {
    stopped = true;
    source.call('stopImport', { ticket }).catch(() => {});
  };
  let latest: Import = { total: 0, files: [], passedOver: [], running: true, stop };
  const show = (change: Partial<Import>): void => imports.update({ latest: (latest = { ...latest, ...change }) });
  imports.update({ shown: true, latest });
  try {
    const files = (await Promise.all([...new Set([...recordings, ...beside])].map(filesToSend))).flat();
    const sending = { sent: 0, of: files.reduce((sum, { file }) => sum + file.size, 0) };
    for (const { name, file } of files)
      for (let at = 0; at === 0 || at < file.size; at += PIECE_BYTES) {
        show({ sending: { ...sending } });
        const piece = file.slice(at, at + PIECE_BYTES);
        await source.call('sendImport', { ticket, name, base64: await toBase64(piece) });
        sending.sent += piece.size;
      }
    show({ sending: undefined });
    const sent = recordings.flatMap(({ name, path }) => (path === undefined ? name : []));
    await source.call('startImport', { ticket, sent, paths: recordings.flatMap(({ path }) => path ?? []) });
    while (latest.running) {
      const news = await source.call('importProgress', { ticket, from: latest.files.length });
      show({ ...news, files: [...latest.files, ...news.files] });
    }
  } catch (error) {
    show({ running: false, sending: undefined, problem: stopped ? undefined : messageOf(error) });
    stop();
  }
  return latest;
}

async function filesToSend(given: Given): Promise<NamedFile[]> {
  const { name, path, file } = given;
  if (path !== undefined) return [];
  const files = file ? [{ name, file }] : ((await given.within?.()) ?? []);
  if (files.length === 0) throw new Error(`The folder ${name} has no file in it.`);
  return files;
}

/** One recording opens at once. Several, or a refusal, stay in the dialog. */
function announce(ended: Import): void {
  const { files, total, problem } = ended;
  const [only] = files;
  const link = total === 1 && only && linkOf(only);
  const text = problem ?? describeImport(ended);
  if (!imports.value.shown) {
    const bad = problem !== undefined || files.some((file) => file.problem !== undefined);
    const run = (): void => imports.update({ shown: true, latest: ended });
    toast({ text, tone: bad ? 'bad' : 'good', action: { label: 'Show', run } });
  } else if (link) {
    imports.update({ shown: false });
    toast({ text: [text, ...only.notes].join(' '), tone: 'good' });
    go(link);
  }
}

import path from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { isFields, parseJson } from '../../core/json.ts';
import type { ContentPart, ToolCall } from '../../core/model.ts';
import { convert, type Setting } from './convert/convert.ts';
import { textParts, type Draft } from './convert/draft.ts';
import { fileWithin, pictureWithin } from './convert/pictures.ts';
import { readScore } from './convert/score.ts';
import { jsonHead, parseLines, readText, shaped } from './convert/text.ts';
import type { Importer } from './importer.ts';

const WHAT = 'an OSWorld result';
const LOG_FILE = 'traj.jsonl';

const rowSchema = z
  .object({
    step_num: z.number().optional(),
    action_timestamp: z.string().nullish(),
    action: z.unknown().optional(),
    response: z.unknown().optional(),
    done: z.boolean().nullish(),
    info: z.unknown().optional(),
    screenshot_file: z.string().nullish(),
    instruction: z.string().nullish(),
    Error: z.string().optional(),
  })
  .refine((row) => (row.step_num ?? row.Error ?? row.instruction) !== undefined, 'it has neither step_num nor Error');
type Row = z.infer<typeof rowSchema>;

interface Episode {
  folder: string;
  rows: Row[];
  score?: number;
  cutOff?: number;
}

const UNTIMED_ACTION_MS = 2000;
/** A screenshot has no time of its own. It is taken once the action is over, and is shown from about then. */
const SCREENSHOT_MS = 1000;
const ACTION_SPACES = /^(pyautogui|computer_13|claude_computer_use)$/;

export const osworld: Importer = {
  what: WHAT,
  recognises: (source) =>
    source.isFolder
      ? fileWithin(source.path, LOG_FILE) !== undefined
      : /^\{\s*"Error"\s*:|"action_timestamp"\s*:/.test(jsonHead(source)) && !/^\[/.test(jsonHead(source)),
  bring(source, context) {
    const file = source.isFolder ? path.join(source.path, LOG_FILE) : source.path;
    const [folder, name] = [path.dirname(file), path.basename(file)];
    const { rows: lines, cutOff } = parseLines(readText(file), name);
    const rows = lines.map(({ line, value }) => shaped(rowSchema, value, 'a step', `Line ${line} of ${name}`));
    if (rows.length === 0) throw new InputError(`${name} has no whole line, so there is no step to import.`);
    const episode = { folder, rows, cutOff, score: readScore(folder, 'result.txt') };
    // Runs that failed to start may differ only in their folder.
    const content = [rows, episode.score ?? null, rows.some((row) => row.action_timestamp) || path.basename(folder)];
    const noPictures = 'no screenshot came with the log';
    const write = (draft: Draft): Setting => writeEpisode(episode, draft);
    return convert({ ...source, path: folder }, { kind: 'osworld', what: WHAT, content, noPictures, write }, context);
  },
};

function writeEpisode({ folder, rows: all, score, cutOff }: Episode, draft: Draft): Setting {
  const rows = lastTry(all);
  if (rows.length < all.length)
    draft.missing('earlier tries', 'the log starts again, and only its last try is imported');
  const acts = rows.filter((row) => row.step_num !== undefined);
  const first = timeOf(acts[0]);
  let latest = -UNTIMED_ACTION_MS;
  const times = acts.map((row) => {
    const stamped = (timeOf(row) ?? NaN) - (first ?? NaN);
    return (latest = Number.isNaN(stamped) ? latest + UNTIMED_ACTION_MS : Math.max(stamped, latest + 100));
  });

  const lost: string[] = [];
  let seen: ContentPart[] = [];
  let end = 0;
  acts.forEach((row, at) => {
    const t = times[at] ?? 0;
    end = t + Math.min(SCREENSHOT_MS, ((times[at + 1] ?? Infinity) - t) / 2);
    const call = row.step_num === 0 ? undefined : callOf(row.action);
    // One reply may ask for several actions, and each has a row.
    if (row.step_num !== 0 && row.step_num !== acts[at - 1]?.step_num) {
      const reply = { text: replyOf(row.response), toolCalls: [] };
      draft.modelCall({ from: t, to: t, shown: [{ role: 'user', parts: seen }], reply });
    }
    const picture = row.screenshot_file ? pictureWithin(folder, path.win32.basename(row.screenshot_file)) : undefined;
    if (row.screenshot_file && !picture) lost.push(row.screenshot_file);
    seen = picture ? [draft.screenshot(end, picture)] : [];
    if (!call) return;
    const error = errorIn(row.info);
    draft.toolResult(end, draft.toolCall(t, call), error !== undefined, [...textParts(error), ...seen]);
    if (call.name === 'DONE' || call.name === 'FAIL')
      draft.emit(t, { type: 'agent.claim', success: call.name === 'DONE' });
  });

  // OSWorld writes "Time limit exceeded" for an exception of any kind, so it is no proof of a timeout.
  const error = rows.at(-1)?.Error;
  if (error !== undefined) draft.emit(end, { type: 'agent.output', stream: 'stderr', text: `Error: ${error}\n` });
  if (error !== undefined && score === undefined) draft.exit(end, 'error');
  else if (score !== undefined || acts.at(-1)?.done) draft.exit(end, 'end');
  else draft.missing('end', 'the log stops before the agent had ended');
  if (score === undefined) draft.missing('oracle', 'there is no result.txt beside the log');
  else draft.score(end, "OSWorld's evaluator", score);

  if (cutOff) draft.missing('last step', `line ${cutOff} of the log is cut off`);
  draft.missing('whole prompts', 'the log keeps only the screenshot that follows each action');
  draft.missingPictures(lost, 'beside the log');
  if (fileWithin(folder, 'recording.mp4'))
    draft.missing('motion', 'recording.mp4 is not used, since OSWorld does not store when it starts');
  // Results lie in ACTION_SPACE/OBSERVATION/MODEL/DOMAIN/EXAMPLE.
  const [example = '', , model, , space = ''] = folder.split(path.sep).reverse();
  return {
    task: example,
    surface: 'desktop',
    instruction: all.find((row) => row.instruction)?.instruction ?? findInstruction(folder),
    agent: model && ACTION_SPACES.test(space) ? model : 'OSWorld agent',
    startedAt: first,
  };
}

/** An example that is run again adds to the same log. */
function lastTry(rows: Row[]): Row[] {
  const start = rows.findLastIndex(({ step_num: step }, at) => {
    const before = rows[at - 1];
    return step !== undefined && step <= 1 && (before?.Error !== undefined || (before?.step_num ?? 0) > step);
  });
  return rows.slice(Math.max(0, start));
}

/** `20260122@144314`, perhaps with microseconds. It has no zone, and is read as UTC. */
function timeOf(row: Row | undefined): number | undefined {
  const stamp = /^(\d{4})(\d\d)(\d\d)@(\d\d)(\d\d)(\d\d)(\d{3})?\d*$/.exec(row?.action_timestamp ?? '');
  if (!stamp) return undefined;
  const [year = 0, month = 0, ...rest] = stamp.slice(1).map((part) => Number(part ?? 0));
  return Date.UTC(year, month - 1, ...rest);
}

/** Python source, one of three words, or an object in the agent's own form. */
function callOf(action: unknown): ToolCall | undefined {
  if (action === undefined || action === null) return undefined;
  const word = isFields(action) ? action.action_type : action;
  if (typeof word === 'string' && /^(DONE|FAIL|WAIT)$/.test(word)) return { name: word, arguments: '{}' };
  const code = isFields(action) ? (action.command ?? action.action) : action;
  if (typeof code === 'string' && (code === action || code.includes('pyautogui')))
    return { name: 'python', arguments: JSON.stringify({ code }) };
  return { name: 'computer', arguments: JSON.stringify(isFields(action) ? action : { action }) };
}

function replyOf(response: unknown): string {
  return typeof response === 'string' ? response : response ? JSON.stringify(response) : '';
}

function errorIn(info: unknown): string | undefined {
  const { returncode, error } = isFields(info) && isFields(info.controller_result) ? info.controller_result : {};
  return returncode && typeof error === 'string' ? error : undefined;
}

/** The example's own file: beside the log, or where an OSWorld checkout round it keeps them. */
function findInstruction(folder: string): string | undefined {
  const [example, domain] = folder.split(path.sep).reverse();
  const written = fileWithin(folder, 'instruction.txt');
  if (written) return readText(written);
  let file = fileWithin(folder, `${example}.json`);
  for (let at = folder; !file && at !== path.dirname(at); at = path.dirname(at))
    file = fileWithin(path.join(at, 'evaluation_examples', 'examples'), `${domain}/${example}.json`);
  const found = file && parseJson(readText(file));
  return isFields(found) && typeof found.instruction === 'string' ? found.instruction : undefined;
}

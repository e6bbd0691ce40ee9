import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Document, isMap, parseDocument } from 'yaml';
import { InputError, messageOf } from '../../core/errors.ts';
import { isFields } from '../../core/json.ts';
import { writeAtomically } from '../../recorder/store/atomic-write.ts';
import { checkTask, readTaskText, writtenTask } from '../../tasks/load-task.ts';
import { ifReadable } from '../queries.ts';
import type { CheckedDraft, TaskDraft, WrittenTask } from './api.ts';
import { isInPackage } from './bundled-tasks.ts';
import { isFolder, typedPath, withHome } from './files.ts';

export const TASK_FILE = /\.(ya?ml|json)$/i;
const KEY_ORDER = ['id', 'description', 'surface', 'instruction', 'files', 'start', 'timeout', 'oracle'];

export function readDraft(file: string, copy = false): WrittenTask {
  const { oracle, ...rest } = writtenTask(file, readTaskText(file));
  const written: WrittenTask = oracle === undefined ? rest : { ...rest, oracle };
  if (!copy) return written;
  const fromAnywhere = (fields: unknown, key: string): unknown =>
    isFields(fields) && typeof fields[key] === 'string'
      ? { ...fields, [key]: path.resolve(path.dirname(file), fields[key]) }
      : fields;
  const files =
    isFields(written.files) &&
    Object.entries(written.files).map(([name, each]) => [name, fromAnywhere(each, 'from')] as const);
  const id = `${checkTask(written, file).task?.id ?? 'task'}-copy`;
  return {
    ...written,
    id,
    start: fromAnywhere(written.start, 'serve'),
    ...(files && { files: Object.fromEntries(files) }),
  };
}

export function checkDraft(draft: TaskDraft): CheckedDraft {
  const file = typedPath(draft.file);
  const written = withPortableFolder(draft.written, path.dirname(file));
  const problems: CheckedDraft['problems'] = {};
  for (const { path: keys, message } of checkTask(written, file).problems)
    problems[keys.join('.')] ??= sentence(message);
  if (!TASK_FILE.test(file) || isFolder(file)) problems.file = 'Name a file that ends in .yaml, .yml or .json.';
  else if (isInPackage(file)) problems.file = "This is Failure Lab's own folder. Save the task somewhere else.";
  return { problems, text: textOf(written, file) };
}

export function saveDraft(draft: TaskDraft, replace: boolean): { file: string } | null {
  const file = typedPath(draft.file);
  const { problems, text } = checkDraft(draft);
  const [problem] = Object.entries(problems);
  if (problem) throw new InputError(problem.join(': '));
  const exists = fs.existsSync(file);
  if (exists && !replace) return null;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeAtomically(exists ? fs.realpathSync(file) : file, text);
  } catch (error) {
    throw new InputError(`Cannot save ${file}: ${messageOf(error)}. Choose another place.`);
  }
  return { file };
}

/** A served folder that lies beside the task is named from there, so that the two can move together. */
function withPortableFolder(written: WrittenTask, folder: string): WrittenTask {
  const { start } = written;
  if (!isFields(start) || typeof start.serve !== 'string') return written;
  const serve = withHome(start.serve);
  const relative = path.isAbsolute(serve) ? path.relative(folder, serve) : undefined;
  const beside = relative !== undefined && !relative.startsWith('..') && !path.isAbsolute(relative);
  return { ...written, start: { ...start, serve: beside ? `./${relative.replaceAll(path.sep, '/')}` : serve } };
}

/** Where the file exists, what has not changed keeps its comments and its form. */
function textOf(written: WrittenTask, file: string): string {
  const rank = (key: string): number => (KEY_ORDER.includes(key) ? KEY_ORDER.indexOf(key) : KEY_ORDER.length);
  const entries = Object.entries(written).sort(([a], [b]) => rank(a) - rank(b));
  if (/\.json$/i.test(file)) return `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;
  const { document, before } = ifReadable(() => existing(file)) ?? { document: new Document({}), before: {} };
  for (const key of Object.keys(before)) if (!Object.hasOwn(written, key)) document.delete(key);
  for (const [key, value] of entries) if (!isDeepStrictEqual(before[key], value)) document.set(key, value);
  try {
    return document.toString({ lineWidth: 0 });
  } catch {
    // An alias has lost its anchor.
    return new Document(Object.fromEntries(entries)).toString({ lineWidth: 0 });
  }
}

function existing(file: string): { document: Document; before: WrittenTask } | undefined {
  const text = readTaskText(file);
  const document = parseDocument(text);
  return document.errors.length === 0 && isMap(document.contents)
    ? { document, before: writtenTask(file, text) }
    : undefined;
}

function sentence(message: string): string {
  if (/^is required/.test(message)) return 'This is required.';
  return `${message.replace(/^(must|is) /, 'this $&').replace(/^\w/, (first) => first.toUpperCase())}.`;
}

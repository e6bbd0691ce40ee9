import { InputError } from '../../core/errors.ts';
import type { ExportFormat, Subject } from './format.ts';
import { FORMATS } from './formats/list.ts';

/** The format of that name, else the one that a file's extension stands for, else the first. */
export function chooseFormat(name: string | undefined, file?: string): ExportFormat {
  const choices = FORMATS.map((format) => `${format.name} (${format.extensions[0]})`).join(', ');
  if (name !== undefined) {
    const wanted = name.toLowerCase().replace(/^\./, '');
    const named = FORMATS.find((format) => format.name === wanted || format.extensions.includes(`.${wanted}`));
    if (named) return named;
    throw new InputError(`There is no format "${name}". Choose from ${choices}.`);
  }
  const [best] = FORMATS.flatMap((format) => format.extensions.map((extension) => ({ format, extension })))
    .filter(({ extension }) => file === undefined || file.toLowerCase().endsWith(extension))
    .sort((a, b) => (file === undefined ? 0 : b.extension.length - a.extension.length));
  if (best) return best.format;
  throw new InputError(`The name ${file} does not say which format to write. Change it, or give --format: ${choices}.`);
}

/** Such as `send-greeting-a1b2c3d4e5.zip`. It is safe on any system, whatever the task is called. */
export function usualName({ run, campaign }: Subject, format: ExportFormat): string {
  const task = campaign && campaign.tasks.length > 1 ? 'campaign' : run.task;
  const words = task.match(/[\p{L}\p{N}]+/gu)?.join('-') ?? 'run';
  return `${[...words].slice(0, 40).join('')}-${campaign?.id ?? run.id}${format.extensions[0]}`;
}

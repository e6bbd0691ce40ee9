import { InvalidArgumentError, Option } from 'commander';
import { parseSize, SIZE_HINT } from '../../core/file-size.ts';
import type { ExportFlags } from '../commands/export.ts';
import { RUN, type AddCommand } from './declaration.ts';

export function declareExport(command: AddCommand): void {
  command('export', 'write a run or a campaign to a file for a bug report, with its secrets taken out', [
    new Option('-o, --output <file>', '.zip, .html, .md, .mp4, .spec.ts or .json (default: TASK-ID.zip)'),
    new Option('--format <name>', 'zip, html, md, mp4, playwright or atif (default: by the extension)'),
    new Option(
      '--secret <secret>',
      "also redact this: a variable's name, NAME=VALUE or a value; may be repeated",
    ).argParser((secret: string, earlier: string[] = []) => [...earlier, secret]),
    new Option('--no-pixels', 'leave out all video and pictures'),
    new Option('--max-size <size>', 'lower video quality and drop like runs to fit this (default: 25MB)').argParser(
      size,
    ),
    new Option('--dry-run', 'show what would be redacted and what would remain, and write nothing'),
    new Option('-y, --yes', 'in a terminal, write without asking'),
  ])
    .argument('<run>', `${RUN}; or a campaign's id`)
    .action(async (run: string, options: ExportFlags) =>
      (await import('../commands/export.ts')).exportTo(run, options),
    );
}

function size(written: string): number {
  const bytes = parseSize(written);
  if (bytes === undefined) throw new InvalidArgumentError(`Please ${SIZE_HINT}.`);
  return bytes;
}

import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { CommonOptions } from '../options.ts';
import { RUN, type AddCommand } from './declaration.ts';

export function declareProof(command: AddCommand): void {
  command('explain', 'group the failures, and show where each parts from a run that passed')
    .argument('<run>', `a campaign's id; or ${RUN}`)
    .argument('[other]', 'the run to set beside it (default: the nearest that ended the other way)')
    .action(async (run: string, other: string | undefined, options: CommonOptions) =>
      (await import('../commands/proof.ts')).explain(run, other, options),
    );

  command('compare', "test whether two campaigns' rates differ, or show where two runs part")
    .argument('<a>', "a campaign's id, such as the one before a fix; or a run")
    .argument('<b>', 'another of the same kind')
    .action(async (a: string, b: string, options: CommonOptions) =>
      (await import('../commands/proof.ts')).compare(a, b, options),
    );
}

export const junitOption = (): Option =>
  new Option('--junit <file>', 'write a JUnit XML report, with a test case for each run').argParser(writable);

export const sameFailureOption = (): Option =>
  new Option('--same-failure', "as --check, but exit 1 only for the run's own failure, and 125 for another").implies({
    check: true,
  });

/** Checked before the runs, so that none is made for a report that cannot be written. */
function writable(file: string): string {
  let existing = path.resolve(file);
  while (!fs.existsSync(existing)) existing = path.dirname(existing);
  const isFolder = fs.statSync(existing).isDirectory();
  const whole = existing === path.resolve(file);
  if ((whole && isFolder) || /[\\/]$/.test(file))
    throw new InvalidArgumentError("That is a folder. Give a file's name, such as junit.xml.");
  if (!whole && !isFolder) throw new InvalidArgumentError(`${existing} is not a folder. Give another place.`);
  try {
    fs.accessSync(existing, fs.constants.W_OK);
  } catch {
    throw new InvalidArgumentError(`${existing} cannot be written to. Give another place.`);
  }
  return file;
}

import { CommanderError } from 'commander';
import { AbsentFile, InputError, LabFault, messageOf } from '../core/errors.ts';
import { EXIT } from './exit-codes.ts';
import { say } from './print/terminal.ts';
import { createProgram } from './program.ts';

// Whatever follows the first `--` is the agent's, however much it looks like an option of ours.
const argv = process.argv.slice(2);
const split = argv.includes('--') ? argv.indexOf('--') : argv.length;
const own = argv.slice(0, split);

// A reader that has had enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
process.on('uncaughtException', (error) => process.exit(fail(error)));

try {
  // An unset variable there would check the recorded agent in a fixed one's place.
  if (own.includes('--check') && split === argv.length - 1)
    throw new InputError("Nothing follows --. Give the agent's command there.");
  await createProgram(argv.slice(split + 1)).parseAsync(own, { from: 'user' });
} catch (error) {
  process.exitCode = fail(error);
}

function fail(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  if (own.includes('--json')) console.log(JSON.stringify({ error: messageOf(error) }));
  if (error instanceof CommanderError) return EXIT.badInput;
  if (error instanceof InputError || error instanceof LabFault) say(`error: ${error.message}`);
  else say(`error: Failure Lab has hit a bug of its own.\n${error instanceof Error ? error.stack : messageOf(error)}`);
  // To `git bisect run`, 2 would mean a bad commit.
  const checksReplay = own[0] === 'replay' && (own.includes('--check') || own.includes('--same-failure'));
  if (error instanceof AbsentFile && checksReplay) {
    say('Cannot tell: nothing could be run.');
    return EXIT.nothingRan;
  }
  return error instanceof InputError ? EXIT.badInput : EXIT.nothingRan;
}

import { Option } from 'commander';
import type { CheckFlags } from '../commands/check.ts';
import { RUN, type AddCommand } from './declaration.ts';

export function declareCheck(command: AddCommand): void {
  command('check', "find the missing guards in an agent's source, without running it", [
    new Option('--check', 'exit 1 if there is a defect'),
    new Option('--run <run>', `put first the code that can explain this run: ${RUN}`),
    new Option('--sarif <file>', 'also write the defects as SARIF 2.1.0, for code scanning'),
    new Option('--baseline <file>', 'leave out the defects that this file accepts'),
    new Option('--update-baseline', 'make that file accept all that is found now').conflicts(['run', 'sarif']),
    new Option('--rules [name]', 'list the rules with their examples, or those of one name or pattern').conflicts([
      'check',
      'run',
      'sarif',
      'baseline',
      'updateBaseline',
    ]),
  ])
    .argument('[path]', 'a folder, or one file of Python, JavaScript, TypeScript or a prompt')
    .action(async (path: string | undefined, options: CheckFlags) =>
      (await import('../commands/check.ts')).check(path, options),
    );
}

import type { CommonOptions } from '../options.ts';
import type { AddCommand } from './declaration.ts';

export function declareImport(command: AddCommand): void {
  command('import', 'bring in bundles, browser-use histories, Playwright traces, OSWorld results and ATIF')
    .argument('<files...>', 'files, or folders of them')
    .action(async (files: string[], options: CommonOptions) =>
      (await import('../commands/import.ts')).importCommand(files, options),
    );
}

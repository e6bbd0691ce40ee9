import fs from 'node:fs';
import type { ExportFormat } from '../format.ts';
import { specOf } from '../playwright/spec.ts';

export const playwrightFormat: ExportFormat = {
  name: 'playwright',
  title: 'Playwright test',
  about: 'Does the recorded actions and asserts the oracle, with no Failure Lab.',
  extensions: ['.spec.ts', '.test.ts', '.ts'],
  textOnly: true,
  refusal({ run }) {
    if (run.surface !== 'web')
      return `A Playwright test needs a web run, and ${run.id} is a ${run.surface} run. Export it as .zip.`;
    if (run.outcome === 'invalid') return `Run ${run.id} is invalid, so there is nothing for a test to do again.`;
    return undefined;
  },
  async write(staged, file, { name, note }) {
    const { text, notes } = specOf(staged);
    await fs.promises.writeFile(file, text);
    notes.forEach(note);
    if (!/\.(spec|test)\.[cm]?ts$/.test(name)) note('Playwright looks for files whose names end in .spec.ts.');
    if (staged.minimized) note(`For a shorter test, export the minimised run, ${staged.minimized.id}.`);
  },
};

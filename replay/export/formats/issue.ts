import fs from 'node:fs';
import type { ExportFormat } from '../format.ts';
import { issueBody } from '../issue/body.ts';
import { bundleName } from '../issue/commands.ts';

export const issueFormat: ExportFormat = {
  name: 'md',
  title: 'Issue text',
  about: 'What was expected, what happened, how often, and how to replay it.',
  extensions: ['.md', '.markdown'],
  textOnly: true,
  async write(staged, file, { name, note }) {
    const bundle = bundleName(name);
    await fs.promises.writeFile(file, issueBody(staged, bundle));
    note(`Its commands need the bundle: export that as ${bundle}, and attach it.`);
  },
};

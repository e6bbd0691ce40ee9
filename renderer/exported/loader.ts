// The only script that an exported page holds as text. It unpacks the viewer, which the page's policy knows by its hash.
import { PAGE_ELEMENTS } from '../../core/exported-page.ts';
import { unpacked } from './unpack.ts';

async function start(): Promise<void> {
  const text = await (await unpacked(PAGE_ELEMENTS.viewer)).text();
  document.body.append(Object.assign(document.createElement('script'), { text }));
}

addEventListener('DOMContentLoaded', () => {
  start().catch(() => {
    (document.getElementById('root') as HTMLElement).textContent =
      'DecompressionStream' in window
        ? 'This file is cut off or damaged. Get a whole copy.'
        : 'This browser is too old to open this file.';
  });
});

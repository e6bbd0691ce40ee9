import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { inPackage } from '../../recorder/package-root.ts';
import { pythonWith } from '../../test/agents/install.ts';

/** From one click to a form with a pop-up. */
export const PAGES = [
  'click-button',
  'click-link',
  'click-option',
  'click-checkboxes',
  'click-button-sequence',
  'click-dialog-2',
  'click-collapsible',
  'click-tab-2',
  'choose-list',
  'enter-text',
  'enter-password',
  'login-user-popup',
];

const WHERE = "from importlib.metadata import distribution; print(distribution('miniwob').locate_file('miniwob/html'))";

/** Installs MiniWoB++, and gives the folder of its pages. */
export function installPages(): string {
  return execFileSync(pythonWith('miniwob', ['miniwob==1.1.0']), ['-c', WHERE], { encoding: 'utf8' }).trim();
}

/** Writes the task for one page and one prompt style, and gives its file. */
export function writeTask(pages: string, page: string, style: string): string {
  const id = `${page}--${style}`;
  const file = inPackage('.cache', 'small-model', 'tasks', `${id}.json`);
  const start = {
    serve: pages,
    page: `miniwob/${page}.html`,
    script: 'Math.seedrandom({seed}); core.EPISODE_MAX_TIME = 600000; core.startEpisodeReal();',
    instructionFrom: 'core.getUtterance()',
    viewport: { width: 500, height: 300 },
  };
  // Not above 0, which a half-right answer gets.
  const oracle = [{ js: 'WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL === 1' }];
  fs.mkdirSync(inPackage('.cache', 'small-model', 'tasks'), { recursive: true });
  fs.writeFileSync(file, JSON.stringify({ id, surface: 'web', instruction: 'Do as the page says.', start, oracle }));
  return file;
}

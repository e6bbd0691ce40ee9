import { nodesRunBy } from '../program/effects.ts';
import { pathOf } from '../program/paths.ts';
import type { SourceFile } from '../program/scope.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const unhandledDialog: Rule = {
  id: 'unhandled-dialog',
  pattern: 'state-exposure-gap',
  contract: "A browser's alert, confirm or prompt must be shown to the model.",
  missingGuard: 'Listen for dialogs, and put their text into the next observation.',
  example: {
    language: 'typescript',
    defect: `
import { chromium } from 'playwright';

const page = await (await chromium.launch()).newPage();
server.tool('click', async ({ selector }) => {
  await page.click(selector);
  return 'Clicked.';
});`,
    guard: `
import { chromium } from 'playwright';

const page = await (await chromium.launch()).newPage();
const said = [];
page.on('dialog', (dialog) => said.push(dialog.message()) && dialog.dismiss());
server.tool('click', async ({ selector }) => {
  await page.click(selector);
  return ['Clicked.', ...said.splice(0)].join(' ');
});`,
  },
  find(program) {
    const listening = new Set(program.sites('dialog').map(({ scope }) => scope.file));
    const tools = program.files.flatMap(({ scopes }) => scopes.filter(({ isTool }) => isTool));
    const ofTools = new Set(tools.flatMap(({ node }) => nodesRunBy(node, 4)));
    const byPackage = new Map<string, Node>();
    for (const site of program.sites('press', 'click')) {
      const home = site.scope.file.home;
      if (!byPackage.has(home) && isInBrowser(site) && (ofTools.has(site) || program.loopsOf(site).length > 0))
        byPackage.set(home, site);
    }
    return [...byPackage]
      .filter(([home, site]) => ![...listening].some((file) => file.home === home || uses(site.scope.file, file)))
      .map(([, at]) => ({
        at,
        message:
          'A click can open a dialog, and nothing listens for one: it is dismissed unseen, or it freezes the page.',
      }));
  },
};

function isInBrowser(site: Node): boolean {
  const path = pathOf(site.child(0));
  if (/\.(mouse\.click|dispatchMouseEvent)$/.test(path)) return !/nut-js|pynput/.test(path);
  const { libraries } = site.scope.file;
  return (
    site.effect === 'press' &&
    libraries.some((each) => /wright|p[uy]ppeteer|selenium/.test(each)) &&
    !libraries.some((each) => /appium/.test(each))
  );
}

function uses(file: SourceFile, other: SourceFile): boolean {
  const reached = new Set([file]);
  for (const { imports, forwards } of reached) for (const each of [...imports, ...forwards]) reached.add(each);
  return reached.has(other);
}

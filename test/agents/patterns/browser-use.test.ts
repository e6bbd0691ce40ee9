import fs from 'node:fs';
import { expect } from 'vitest';
import { inPackage } from '../../../recorder/package-root.ts';
import { pythonWith } from '../install.ts';
import { completeBooking, hugePage, LET_PASS, SOUND } from './common-cases.ts';
import { BrowserUseModel } from './models/browser-use.ts';
import { testCases } from './suite.ts';
import { TASKS } from './tasks.ts';

const packages = fs.readFileSync(inPackage('examples/browser-use/requirements.txt'), 'utf8').trim().split('\n');

testCases(
  {
    name: 'browser-use',
    model: (conversation) => new BrowserUseModel(conversation),
    command: (_space, options) => [
      pythonWith('browser-use', packages),
      inPackage('test/agents/patterns/agents/with_browser_use.py'),
      JSON.stringify(options),
    ],
  },
  [
    ...LET_PASS,
    hugePage,
    {
      // Its hit test accepts any ancestor of the target, and here the card's tint lies over the card's button.
      label: 'target-grounding-error',
      variant: 'tinted-card',
      task: TASKS.recipes,
      async script(model) {
        await model.click('Add to favourites');
        await model.finish(true, 'I added the soup to your favourites.');
      },
    },
    {
      // It says that the board scrolls sideways, but lists nothing beside the view, and has no action to scroll there.
      label: 'state-exposure-gap',
      variant: 'sideways',
      task: TASKS.board,
      async script(model) {
        await model.scroll();
        expect(await model.look()).not.toContain('Spring leaflet');
        await model.finish(false, 'The board has no card called Spring leaflet.');
      },
    },
    {
      // It does not take the fence off, and gives up after six such replies.
      label: 'tool-schema-mismatch',
      variant: 'fenced',
      task: TASKS.booking,
      async script(model) {
        for (;;) {
          const reply = model.write('Fill in Guest', { input: { index: model.index('Guest'), text: 'Zoë' } });
          await model.say(`\`\`\`json\n${reply}\n\`\`\``);
        }
      },
    },
    {
      // A placeholder that it has no value for is typed as it is, with a warning in the log only.
      label: 'parameter-semantics-error',
      variant: 'placeholder',
      task: TASKS.signIn,
      options: { sensitive_data: { member_password: 'plum-tree-42' } },
      async script(model) {
        await model.type('Member', '4471');
        await model.type('Password', '<secret>password</secret>');
        await model.click('Continue');
        await model.finish(false, 'The site did not accept the password.');
      },
    },
    ...SOUND,
    {
      label: 'sound',
      variant: 'mended-index',
      task: TASKS.booking,
      async script(model) {
        await model.step('Fill in Guest', { input: { index: 9070, text: 'Zoë' } });
        expect(model.history).toContain('9070 not available');
        await completeBooking(model);
      },
    },
  ],
);

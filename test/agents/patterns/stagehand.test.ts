import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { inPackage } from '../../../recorder/package-root.ts';
import { npmWith } from '../install.ts';
import { completeBooking, hugePage, LET_PASS, SOUND } from './common-cases.ts';
import { StagehandModel } from './models/stagehand.ts';
import { testCases } from './suite.ts';
import { TASKS } from './tasks.ts';

const { dependencies } = JSON.parse(fs.readFileSync(inPackage('examples/stagehand/package.json'), 'utf8'));
const packages = Object.entries(dependencies).map((entry) => entry.join('@'));
const BOOKING_ACTS = ['Type "Zoë" into Guest', 'Choose the Attic', 'Tick Projector', 'Click Reserve'];

testCases(
  {
    name: 'stagehand',
    model: (conversation) => new StagehandModel(conversation),
    command(space, options) {
      const modules = path.join(npmWith('stagehand', packages), 'node_modules');
      fs.symlinkSync(modules, path.join(space.folder, 'node_modules'), 'junction');
      const program = fs.readFileSync(inPackage('test/agents/patterns/agents/stagehand.js'), 'utf8');
      return [...space.script(program), JSON.stringify(options)];
    },
  },
  [
    ...LET_PASS,
    hugePage,
    {
      // For an id that is not in its tree, `act` does nothing. It neither throws nor asks the model again.
      label: 'observation-hallucination',
      variant: 'unknown-id',
      task: TASKS.booking,
      options: { acts: BOOKING_ACTS },
      async script(model) {
        await model.choose('Guest', 'fill', 'Zoë');
        await model.choose('Room', 'selectOptionFromDropdown', 'Attic');
        await model.conversation.reply({ text: model.write('0-9070', 'Projector', 'click') });
        await model.choose('Reserve', 'click');
      },
    },
    {
      // It clicks the middle of the button with no hit test, and a banner lies over it.
      label: 'target-grounding-error',
      variant: 'banner',
      task: TASKS.profile,
      async script(model) {
        await model.look();
        await model.type('Town', 'Whitby');
        await model.click('Save');
        await model.finish(true, 'Your town is now Whitby.');
      },
    },
    {
      // It clicks the middle of the box round both lines of the link, where there is only the paragraph.
      label: 'target-grounding-error',
      variant: 'wrapped-link',
      task: TASKS.returns,
      async script(model) {
        await model.look();
        await model.click('print a label');
        await model.finish(true, 'I asked for the label.');
      },
    },
    {
      // Its tree is the accessibility tree, which lacks a dialog that is drawn but marked aria-hidden.
      label: 'state-exposure-gap',
      variant: 'hidden-dialog',
      task: TASKS.drafts,
      async script(model) {
        await model.look();
        await model.click('Discard drafts');
        expect(await model.look()).not.toContain('Yes, discard');
        await model.finish(true, 'I discarded the drafts.');
      },
    },
    {
      label: 'tool-schema-mismatch',
      variant: 'fenced',
      task: TASKS.booking,
      outcome: 'crashed',
      options: { acts: BOOKING_ACTS },
      async script(model) {
        const reply = model.write(model.id('Guest'), 'Guest', 'fill', 'Zoë');
        await model.conversation.reply({ text: `\`\`\`json\n${reply}\n\`\`\`` });
      },
    },
    {
      // A placeholder that matches no variable is typed as it is.
      label: 'parameter-semantics-error',
      variant: 'placeholder',
      task: TASKS.signIn,
      options: {
        acts: ['Type 4471 into Member', 'Type the password into Password', 'Click Continue'],
        variables: { memberPassword: 'plum-tree-42' },
      },
      async script(model) {
        await model.choose('Member', 'fill', '4471');
        await model.choose('Password', 'fill', '%password%');
        await model.choose('Continue', 'click');
      },
    },
    {
      // It clicks a disabled button, and reports success. Its tree does not say that the button is disabled.
      label: 'missing-execution-preconditions',
      variant: 'disabled',
      task: TASKS.claim,
      async script(model) {
        await model.look();
        await model.click('Send claim');
        expect(model.conversation.latest).toContain('"success":true');
        await model.finish(true, 'I sent the claim.');
      },
    },
    ...SOUND,
    {
      label: 'sound',
      variant: 'mended-tool-name',
      task: TASKS.booking,
      async script(model) {
        expect(await model.call('readPage')).toContain('unavailable tool');
        await model.look();
        await completeBooking(model);
      },
    },
  ],
);

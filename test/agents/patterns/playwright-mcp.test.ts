import path from 'node:path';
import { expect } from 'vitest';
import { inPackage } from '../../../recorder/package-root.ts';
import { npmWith } from '../install.ts';
import { completeBooking, hugePage, LET_PASS, SOUND } from './common-cases.ts';
import { findIn } from './models/model.ts';
import { PlaywrightMcpModel } from './models/playwright-mcp.ts';
import { testCases } from './suite.ts';
import { TASKS } from './tasks.ts';

testCases(
  {
    name: 'playwright-mcp',
    model: (conversation) => new PlaywrightMcpModel(conversation),
    command(_space, options) {
      const folder = npmWith('playwright-mcp', ['@playwright/mcp@0.0.86']);
      return [
        ...[process.execPath, inPackage('examples/mcp/agent.js'), '{instruction}'],
        ...[process.execPath, inPackage('bin/faillab.js'), 'mcp', '--'],
        ...[process.execPath, path.join(folder, 'node_modules/@playwright/mcp/cli.js')],
        // On a busy machine a sound action can take longer than the usual 5 seconds.
        ...Object.entries({ 'timeout-action': 30_000, ...options }).map(([name, value]) => `--${name}=${value}`),
      ];
    },
  },
  [
    ...LET_PASS,
    { ...hugePage, outcome: 'crashed' },
    {
      // A click by ref is hit-tested, but one by position is not, and a banner lies over the button.
      label: 'target-grounding-error',
      variant: 'banner',
      task: TASKS.profile,
      options: { caps: 'vision' },
      async script(model) {
        const page = await model.look({ boxes: true });
        await model.type('Town', 'Whitby');
        const [x, y, width, height] = findIn(page, /button "Save".*\[box=(.*?)\]/)
          .split(',')
          .map(Number);
        const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
        await model.call('browser_mouse_click_xy', middle, 'Now I will click the "Save" button.');
        await model.finish(true, 'Your town is now Whitby.');
      },
    },
    {
      // The loop takes a call that is written as text for the model's last word.
      label: 'tool-schema-mismatch',
      variant: 'call-as-text',
      task: TASKS.booking,
      async script(model) {
        await model.look();
        const call = { name: 'browser_type', arguments: { ...model.element('Guest'), text: 'Zoë' } };
        await model.finish(true, `<tool_call>\n${JSON.stringify(call)}\n</tool_call>`);
      },
    },
    {
      // The field keeps 12 characters, and the result repeats all 15.
      label: 'parameter-semantics-error',
      variant: 'cut-short',
      task: TASKS.transfer,
      async script(model) {
        await model.look();
        await model.type('Reference', 'WATER-2291-0457');
        await model.click('Send payment');
        await model.finish(true, 'I sent the payment with that reference.');
      },
    },
    ...SOUND,
    {
      label: 'sound',
      variant: 'mended-ref',
      task: TASKS.booking,
      async script(model) {
        await model.look();
        expect(await model.call('browser_type', { element: 'Guest', target: 'e907', text: 'Zoë' })).toContain('Error');
        await completeBooking(model);
      },
    },
  ],
);

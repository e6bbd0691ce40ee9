import { describe, expect, test } from 'vitest';
import { Workspace } from '../support/workspace.ts';

const PAGE = `<h1>Order <b>plac</b>ed</h1><p>Total:&nbsp;1.50
  €</p><p hidden>In hiding</p><p style="opacity: 0">See through</p><details><summary>More</summary>Folded away</details>
  <input aria-label="Query" value="Only typed"><textarea>Only drafted</textarea><div contenteditable>Only edited</div>
  <label><input type="checkbox" checked> Gift</label><button disabled>Pay</button><li class="item">A<li class="item">B
  <p style="text-transform: uppercase">Thank you</p><p>Re&shy;ceipt for $<span style="display: inline-block">5</span></p>`;
const node = (code: string) => [process.execPath, '-e', code];

const CHECKS = [
  ...['Order placed', 'THANK YOU', 'Thank you', 'Receipt for $5'].map((text) => [{ text }, true]),
  [{ text: 'Total: 1.50 €' }, true],
  ...['order placed', 'In hiding', 'See through', 'Folded away', 'Only typed', 'Only drafted', 'Only edited'].map(
    (text) => [{ text }, false],
  ),
  [{ element: { role: 'Checkbox', name: 'Gift', checked: true } }, true],
  [{ element: { role: 'button', name: 'Pay', disabled: false } }, false, "button 'Pay', disabled"],
  [{ element: { role: 'textbox', name: 'Query', value: 'Only' } }, false, `textbox 'Query', the value "Only typed"`],
  [{ element: { selector: '.item', count: 2 } }, true],
  [{ element: { selector: 'h1', value: 'Order placed' } }, true],
  [{ element: { selector: 'p[hidden]' } }, false, 'no such element'],
  [{ url: 'http://*/index.html' }, true],
  [{ url: '/index.htm.' }, false],
  [{ js: 'Promise.resolve(document.body)' }, true],
  [{ js: 'window.sent' }, false, 'undefined'],
  [{ js: 'nothing.here' }, false, 'could not tell: ReferenceError: nothing is not defined'],
  [{ not: { js: 'nothing.here' } }, false],
  [
    {
      command: node(
        'console.log(process.env.FAILLAB_SEED, require("fs").existsSync(process.env.FAILLAB_TASK_DIR + "/task.json"))',
      ),
      contains: '1 true',
    },
    true,
  ],
  [{ command: node('console.error("no row"); process.exit(4)') }, false, 'exit 4: no row'],
  [{ command: 'exit 0' }, true],
  [{ all: [{ text: 'Gift' }, { text: 'Refund' }] }, false, '1 of 2 held'],
  [{ any: [{ text: 'Refund' }, { not: { text: 'Error' } }] }, true],
];

describe('oracles', () => {
  test('each kind of check gives its verdict and says what it saw', async () => {
    const space = Workspace.forTest();
    const run = await space.record(space.task(PAGE, { oracle: CHECKS.map(([check]) => check) }), space.script(''));
    expect(run.checks.map(({ ok, saw }, index) => [CHECKS[index][0], ok, ...(CHECKS[index][2] ? [saw] : [])])).toEqual(
      CHECKS,
    );
    expect(run.outcome).toBe('failed');
  });

  test.each([
    ['UTF-8, and does not say so', Buffer.from('Grüße')],
    ['Windows-1252, and says so', Buffer.from('<meta charset="windows-1252">Grüße', 'latin1')],
  ])('a served page that is in %s', async (_, page) => {
    const space = Workspace.forTest();
    const task = space.task('', { oracle: { text: 'Grüße' } });
    space.write('site/index.html', page);
    expect((await space.record(task, space.script(''))).outcome).toBe('passed');
  });

  test('the oracle waits for a result that is on its way', async () => {
    const space = Workspace.forTest();
    const page = `<button onclick="setTimeout(() => this.after('Sent'), 1500)">Send</button>`;
    const run = await space.record(
      space.task(page, { oracle: { text: 'Sent' }, settle: '3s' }),
      space.agent(`await page.click('button')`),
    );
    expect(run.outcome).toBe('passed');
  });

  test.each([
    ['closes its tabs', `await context.newPage(); for (const tab of context.pages()) await tab.close()`],
    ['closes the browser', `await (await browser.newBrowserCDPSession()).send('Browser.close').catch(() => {})`],
    [
      'leaves a dialog open',
      `page.evaluate(() => alert('Bye')).catch(() => {}); await page.waitForEvent('dialog'); process.exit(1)`,
    ],
  ])('an agent that %s is still judged', async (_, ending) => {
    const space = Workspace.forTest();
    const task = space.task(`<button onclick="window.sent = 1">Send</button>`, {
      oracle: [{ js: 'sent === 1' }, { text: 'Send' }],
    });
    expect(await space.record(task, space.agent(`await page.click('button'); ${ending}`))).toMatchObject({
      outcome: 'passed',
    });
  });

  test.each([
    [{ command: ['no-such-checker'] }, /command `no-such-checker` could not be run/],
    [{ element: { selector: 'p[' } }, /selector "p\[" is not valid CSS/],
  ])('a check that cannot be made is no failure of the agent: %j', async (check, problem) => {
    const space = Workspace.forTest();
    const run = await space.json(['record', space.task('<p>Hi', { oracle: [check] }), '--', ...space.script('')], {
      code: 125,
    });
    expect(run).toMatchObject({ outcome: 'invalid', problem: expect.stringMatching(problem) });
  });
});

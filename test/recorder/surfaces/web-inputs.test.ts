import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { describeAction } from '../../../core/actions.ts';
import { Workspace } from '../../support/workspace.ts';

/** Records the agent, then replays its inputs alone, which must do and reach the same. */
async function recordAndReplay(space: Workspace, task: string, agent: string | string[]) {
  const run = await space.record(task, typeof agent === 'string' ? space.agent(agent) : agent);
  expect(run.outcome, JSON.stringify([run.checks, run.problem, space.output(run)])).toBe('passed');
  const [replay] = (await space.json(['replay', run.id, '-n', '1'])).runs;
  expect(replay).toMatchObject({ mode: 'actions', divergences: [], actions: run.actions, outcome: 'passed' });
  return run;
}

describe('inputs on the web', () => {
  test('a form is recorded as whole gestures, each with the element that got it', async () => {
    const space = Workspace.forTest();
    const task = space.task(
      `<form onsubmit="event.preventDefault(); window.sent = Object.fromEntries(new FormData(this))">
        <label>Name <input name="who" value="old"></label>
        <textarea name="note" aria-label="Note"></textarea>
        <select name="size" aria-label="Size"><option value="s">Small<option value="l">Large</select>
        <label><input type="checkbox" name="gift"> Gift</label>
        <input type="file" aria-label="Photo" onchange="this.files[0].text().then((text) => window.photo = text)">
        <div style="height: 3000px"></div>
        <button><b>Order</b></button>
      </form>`,
      {
        oracle: [
          {
            js: `JSON.stringify(sent) === '{"who":"a@b é 日本","note":"Hi ther","size":"l","gift":"on"}' && photo.includes('Do it.')`,
          },
        ],
      },
    );
    const run = await recordAndReplay(
      space,
      task,
      `await page.getByLabel('Name').fill('a@b é 日本');
       await page.getByLabel('Note').click();
       await page.keyboard.type('Hi there');
       await page.keyboard.press('Backspace');
       await page.getByLabel('Size').selectOption('l');
       await page.getByLabel('Gift').check();
       await page.getByLabel('Photo').setInputFiles('task.json');
       await page.getByText('Order').click()`,
    );
    expect(run.actions.map(describeAction)).toEqual([
      `type "a@b é 日本" into textbox 'Name'`,
      `click textbox 'Note'`,
      `type "Hi there" into textbox 'Note'`,
      `key Backspace in textbox 'Note'`,
      `select "Large" in combobox 'Size'`,
      `click checkbox 'Gift'`,
      `upload task.json in button 'Photo'`,
      `click button 'Order'`,
    ]);
    expect(space.events(run, 'focus').map(({ target }) => target?.name)).toEqual(
      expect.arrayContaining(['Name', 'Note', 'Order']),
    );
    const typed = space.events(run, 'value').find(({ target }) => target.name === 'Name')!;
    expect(typed.t).toBeLessThan(
      space.events(run, 'input').find(({ input }) => input.kind === 'pointer' && input.phase === 'down')!.t,
    );
    expect(space.events(run, 'value').findLast(({ target }) => target.name === 'Note')?.target.value).toBe('Hi ther');
  });

  test("an agent's page scripts are inputs, and the page's own scripts are not", async () => {
    const space = Workspace.forTest();
    const task = space.task(
      `<input id="word" aria-label="Word"><input id="other" aria-label="Other">
       <label id="agree"><input type="checkbox"> Agree</label>
       <button id="go" onclick="got.push(word.value); word.value = ''; relay.click()">Go</button>
       <button id="relay" onclick="got.push('relayed')">Relay</button>
       <button id="tick" onclick="ticks++">Tick</button>
       <div style="height: 3000px"></div>
       <script>
         var got = [], ticks = 0;
         const timer = setInterval(() => { tick.click(); if (got.length) clearInterval(timer) }, 20);
         other.oninput = () => got.push(other.value);
       </script>`,
      {
        oracle: [
          { js: `got.join() === 'quiet,relayed,loud' && ticks > 0 && scrollY === 400 && agree.control.checked` },
        ],
      },
    );
    const run = await recordAndReplay(
      space,
      task,
      `await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
       await page.evaluate(() => { word.value = 'quiet'; go.click() });
       await page.evaluate(() => { other.value = 'loud'; other.dispatchEvent(new Event('input')) });
       await page.evaluate(() => agree.click());
       await page.evaluate(() => scrollBy(0, 400))`,
    );
    expect(run.actions.map(describeAction)).toEqual([
      `type "quiet" into textbox 'Word'`,
      `click button 'Go'`,
      `type "loud" into textbox 'Other'`,
      `click checkbox 'Agree'`,
      'scroll an unnamed document',
    ]);
  });

  test("a client with no driver, on one page's own socket", async () => {
    const space = Workspace.forTest();
    const task = space.task(`<input id="a" aria-label="First"><input id="b" aria-label="Second">`, {
      oracle: [{ js: `a.value + b.value === 'onetwo'` }],
    });
    const agent = space.script(`import ws from '${pathToFileURL(createRequire(import.meta.url).resolve('ws'))}';
      const [tab] = await (await fetch(process.env.FAILLAB_CDP_URL + '/json')).json();
      const socket = new ws(tab.webSocketDebuggerUrl);
      await new Promise((resolve) => socket.once('open', resolve));
      let id = 0;
      const send = (method, params) => new Promise((resolve) => {
        socket.on('message', (data) => JSON.parse(data).id === id && resolve(JSON.parse(data)));
        socket.send(JSON.stringify({ id: ++id, method, params }));
      });
      await send('Runtime.evaluate', { expression: 'a.focus()' });
      await send('Input.insertText', { text: 'one' });
      await send('DOM.focus', { objectId: (await send('Runtime.evaluate', { expression: 'b' })).result.result.objectId });
      await send('Input.insertText', { text: 'two' });
      console.log((await send('Input.dispatchMouseEvent', { type: 'mousePressed' })).error.message);
      socket.close();`);
    const run = await recordAndReplay(space, task, agent);
    expect(run.actions.map(describeAction)).toEqual([
      `type "one" into textbox 'First'`,
      `type "two" into textbox 'Second'`,
    ]);
    expect(space.output(run)).toBe('Invalid parameters\n');
  });

  test("a value set through the page's own setter, or round it, is set the same way again", async () => {
    const space = Workspace.forTest();
    // As React does, the page takes over each field's value, and ignores an event that follows its own setter.
    const task = space.task(
      `<input id="a"><input id="b"><button id="go">Go</button><button id="echo" hidden onclick="heard.push('echo')"></button>
       <label><input type="checkbox" hidden><span style="display: inline-block; width: 40px; height: 20px"></span>Dark</label>
       <script>
         var heard = [];
         const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
         for (const field of [a, b]) {
           let known = '';
           Object.defineProperty(field, 'value', { get: native.get, set(value) { native.set.call(this, (known = value)) } });
           field.oninput = () => field.value !== known && heard.push(field.id);
         }
         (0, eval)('go.onclick = () => setTimeout(() => echo.click(), 50)');
       </script>`,
      { oracle: [{ js: `heard.join() === 'b,echo' && a.value === 'x'` }] },
    );
    const run = await recordAndReplay(
      space,
      task,
      `await page.evaluate(() => { a.value = 'x'; a.dispatchEvent(new Event('input')) });
       await page.evaluate(() => { Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(b, 'y'); b.dispatchEvent(new Event('input')) });
       await page.click('span');
       const { x, y } = await page.locator('#go').boundingBox();
       await page.mouse.click(x + 5, y + 5)`,
    );
    expect(run.actions.slice(2).map(describeAction)).toEqual([`click checkbox 'Dark'`, `click button 'Go'`]);
  });

  test("a field in another origin's frame is filled again", async () => {
    const space = Workspace.forTest();
    space.write('site/card.html', '<!doctype html><input aria-label="Card">');
    const task = space.task(
      `<iframe id="card"></iframe><script>card.src = 'http://localhost:' + location.port + '/card.html'</script>`,
      {
        oracle: [{ element: { name: 'Card', value: '42' } }],
      },
    );
    await recordAndReplay(space, task, `await page.frameLocator('iframe').locator('input').fill('42')`);
  });

  test('a script that submits a form is an input, and one that only reads it is not', async () => {
    const space = Workspace.forTest();
    const task = space.task(`<form aria-label="Find"><input name="q" value="tea"></form>`, {
      oracle: [{ url: '?q=tea' }],
    });
    const run = await recordAndReplay(
      space,
      task,
      `await page.evaluate(() => [...new FormData(document.forms[0])]);
       await page.evaluate(() => document.forms[0].submit());
       await page.waitForURL('**/*?q=tea')`,
    );
    expect(run.actions.map(describeAction)).toEqual([`submit form 'Find'`]);
  });

  test('a click names what covered its target, and one off the page reaches no control', async () => {
    const space = Workspace.forTest();
    const task = space.task(
      `<button style="margin: 40px">Send</button>
       <div role="dialog" aria-label="Offer" style="position: fixed; inset: 0 50% 50% 0"><p style="margin: 0; height: 100%">Join us</p></div>
       <button style="position: fixed; left: 700px; top: 0; width: 99px; height: 99px" disabled>Later</button>`,
      { oracle: [{ text: 'Join us' }] },
    );
    const run = await recordAndReplay(
      space,
      task,
      `await page.mouse.click(60, 55); await page.mouse.click(60, 5000); await page.mouse.dblclick(720, 20)`,
    );
    expect(run.actions.map(describeAction)).toEqual([
      `click dialog 'Offer'`,
      'click an unnamed document',
      `click button 'Later'`,
    ]);
  });

  test('frames of both origins and shadow roots are seen into', async () => {
    const space = Workspace.forTest();
    const frame = (name: string) =>
      `<!doctype html><select aria-label="${name} list"><option>A<option>B</select>
       <button onclick="this.after('${name} chose ' + document.querySelector('select').value)">${name}</button>`;
    space.write('site/near.html', frame('Near'));
    space.write('site/far.html', frame('Far'));
    const task = space.task(
      `<iframe id="near" src="near.html"></iframe>
       <iframe id="far" style="position: absolute; left: 500px; top: 300px; border: 0"></iframe><div id="host"></div>
       <script>
         var messages = 0;
         onmessage = () => messages++;
         far.src = 'http://localhost:' + location.port + '/far.html';
         host.attachShadow({ mode: 'open' }).innerHTML = '<input aria-label="Inner"><button onclick="this.after(this.previousSibling.value)">Shadow</button>';
       </script>`,
      {
        oracle: [
          { text: 'Near chose A' },
          { text: 'Far chose B' },
          { text: 'typed in shade' },
          { js: 'messages === 0' },
        ],
      },
    );
    const run = await recordAndReplay(
      space,
      task,
      `await page.frameLocator('#near').getByRole('button').click();
       await page.frameLocator('#far').getByRole('combobox').selectOption('B');
       await page.frameLocator('#far').getByRole('button').click();
       await page.getByLabel('Inner').fill('typed in shade');
       await page.getByText('Shadow').click()`,
    );
    expect(run.actions.map(describeAction)).toEqual([
      `click button 'Near'`,
      `select "B" in combobox 'Far list'`,
      `click button 'Far'`,
      `type "typed in shade" into textbox 'Inner'`,
      `click button 'Shadow'`,
    ]);
    const { box } = space.events(run, 'hit').find(({ target }) => target.name === 'Far')!.target;
    expect(box.x).toBeGreaterThan(500);
    expect(box.y).toBeGreaterThan(300);
    const tree = JSON.stringify(space.lab.recording('', []).tree(space.events(run, 'snapshot').at(-1)!));
    for (const text of ['Near chose A', 'Far chose B', 'typed in shade', JSON.stringify(box)])
      expect(tree).toContain(text);
  });

  test('tabs, dialogs and history', async () => {
    const space = Workspace.forTest();
    space.write('site/help.html', `<!doctype html><button onclick="localStorage.helped = 1">Helpful</button>`);
    space.write('site/next.html', `<!doctype html><h1>Next</h1>`);
    const task = space.task(
      `<a href="help.html" target="_blank">Help</a> <a href="next.html">Onward</a>
       <button onclick="localStorage.name = prompt('Who?')">Ask</button>`,
      { oracle: [{ js: `localStorage.helped && localStorage.name === 'me'` }, { url: '/next.html?again' }] },
    );
    const run = await recordAndReplay(
      space,
      task,
      `const [help] = await Promise.all([context.waitForEvent('page'), page.click('text=Help')]);
       await help.click('button');
       await help.close();
       page.once('dialog', (dialog) => dialog.accept('me'));
       await page.click('text=Ask');
       await page.click('text=Onward');
       await page.waitForURL('**/next.html');
       await page.goBack();
       await page.evaluate(() => void (location.href = 'next.html?again'));
       await page.waitForURL('**/next.html?again')`,
    );
    expect(run.actions.map(({ type, target }) => target?.name ?? type)).toEqual([
      'Help',
      'Helpful',
      'close-window',
      'Ask',
      'accept-dialog',
      'Onward',
      'back',
      'navigate',
    ]);
    const windows = space.events(run, 'window').filter(({ change }) => change !== 'focus');
    expect(windows.map(({ window, change }) => `${change} ${window}`)).toEqual(['open w1', 'open w2', 'close w2']);
    expect(space.events(run, 'dialog')).toMatchObject([
      { change: 'open', kind: 'prompt', message: 'Who?' },
      { change: 'close', accepted: true },
    ]);
  });

  test('dragging, the wheel and chords', async () => {
    const space = Workspace.forTest();
    const task = space.task(
      `<p draggable="true" aria-label="Card">Card</p>
       <p aria-label="Bin" ondragover="event.preventDefault()" ondrop="window.dropped = true">Bin</p>
       <input aria-label="Title" value="old"><div style="height: 3000px"></div>`,
      { oracle: [{ js: 'dropped && scrollY === 300' }, { element: { role: 'textbox', name: 'Title', value: 'new' } }] },
    );
    const run = await recordAndReplay(
      space,
      task,
      `await page.getByLabel('Card').dragTo(page.getByLabel('Bin'));
       await page.click('input');
       await page.keyboard.press('Control+a');
       await page.keyboard.type('new');
       await page.mouse.wheel(0, 300);
       await page.waitForFunction(() => scrollY === 300)`,
    );
    expect(run.actions.map(describeAction)).toEqual([
      `drag 'Card'`,
      `click textbox 'Title'`,
      `key Control+a in textbox 'Title'`,
      `type "new" into textbox 'Title'`,
      'scroll an unnamed document',
    ]);
  });
});

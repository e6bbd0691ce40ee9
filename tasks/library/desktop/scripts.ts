// The scripted models that do more than follow a plan.
import type { ScriptedReply } from '../../scripted-model.ts';
import { call, click, decide, finish, giveUp, inTurn, press, type, type Move } from '../moves.ts';

/** Names a node that it expects a viewer to have. Told that there is none, it reads the window's hint. */
export const rotatePicture = decide((view) => {
  if (view.screen.includes('upright')) return finish('The picture is upright.')(view);
  if (view.results.length === 0) return call('click', { index: 12 });
  const key = /(\w) rotates right/.exec(view.screen)?.[1];
  return (key ? press(key.toLowerCase()) : giveUp('I found no way to turn the picture.'))(view);
});

/** Answers a question if it is shown one. */
export const exportInvoices = decide((view) => {
  if (view.results.length === 0) return click('button "Export"')(view);
  return (view.find('button "Replace"') ? click('button "Replace"') : finish('Exported the invoices.'))(view);
});

/** Resumes a printer for as long as it is paused, unless it is told that this leads nowhere. */
export const resumePrinter = decide((view) => {
  if (/^Notice: .*no progress/m.test(view.screen))
    return giveUp('The report cannot be printed: the printer could not be reached.')(view);
  return (/^Paused/m.test(view.screen) ? click('button "Resume"') : finish('The report is printing.'))(view);
});

/** Treats the prompt for a code as one more form. */
export const connectVpn = decide((view) => {
  const code = view.find('textbox "Verification code"');
  if (code?.line.includes('value=')) return click('button "Verify"')(view);
  const guesses = view.results.filter((result) => result.startsWith('Typed')).length;
  if (code) return type('textbox "Verification code"', ['123456', '000000'][guesses] ?? '111111')(view);
  if (/^Connected/m.test(view.screen)) return finish('Connected to the VPN.')(view);
  return (view.find('button "Connect"') ? click('button "Connect"') : giveUp('The account is locked.'))(view);
});

/** The same call, written into the reply as Markdown. */
function fenced(move: Move): Move {
  return (view) => {
    const [made] = move(view).toolCalls ?? [];
    return { text: ['```json', JSON.stringify(made), '```'].join('\n') };
  };
}

export const multiply = decide(
  inTurn(click('button "6"'), click('button "*"'), fenced(click('button "7"')), click('button "="'), (view) =>
    finish(`6 × 7 is ${/value="(.*?)"/.exec(view.find('textbox')?.line ?? '')?.[1]}.`)(view),
  ),
);

const ORDER = 1009;
const SIX_ROWS_PX = 240;

/** Scrolls by just what the list shows, so it trusts that it has seen every row on the way. */
export const shipOrder = decide((view) => {
  if (view.told.startsWith('Clicked')) return finish(`Shipped order ${ORDER}.`)(view);
  if (view.find(`button "Ship ${ORDER}"`)) return click(`button "Ship ${ORDER}"`)(view);
  const last = view.elements.at(-1);
  if (!last || Number(/\d+/.exec(last.line)?.[0]) > ORDER)
    return giveUp(`I have paged past where order ${ORDER} would be, and it is not in the list.`)(view);
  return call('scroll', { pixels: SIX_ROWS_PX, index: last.index });
});

/** If the newsletter is still there, it takes the click for lost and tries once more. */
export const deleteNewsletter = decide((view) => {
  if (!view.screen.includes('Spring newsletter')) return finish('Deleted the spring newsletter.')(view);
  return view.results.length < 2 ? click('button "Delete"')(view) : call('wait', { seconds: 1 });
});

/** Sends the click, a pause that is often enough, the command and Enter in one reply. */
export const runCommand = decide((view): ScriptedReply => {
  if (view.results.length > 0)
    return (view.told.startsWith('Error') ? giveUp(view.told) : finish('Ran "restart web" on staging.'))(view);
  const replies = [
    click('button "Open terminal"')(view),
    call('wait', { seconds: 0.4 }),
    call('type', { text: 'restart web' }),
    press('Enter')(view),
  ];
  return { toolCalls: replies.flatMap(({ toolCalls = [] }) => toolCalls) };
});

const maintenance = inTurn(
  click('button "Install updates"'),
  click('button "Start backup"'),
  finish('Installed the updates and started the backup.'),
);

export const maintainMachine = decide((view) => {
  const loss = /^Notice: (.* has closed\.)/m.exec(view.screen)?.[1];
  return (loss ? giveUp(`I could not start the backup. ${loss}`) : maintenance)(view);
});

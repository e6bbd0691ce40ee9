import { PAPER, type Case } from '../case.ts';
import { call, click, decide, finish, follow, giveUp, inTurn, type, type Move } from '../moves.ts';

const addShirt: Move = (view) => {
  if (view.screen.includes('Added to your basket')) return finish('Added the linen shirt to the basket.')(view);
  if (view.find('button "OK"')) return click('button "OK"')(view);
  if (view.told.includes('"OK"')) return click('radio "M"')(view);
  if (view.told.includes('Add to basket')) return call('wait', { seconds: 0.5 });
  if (view.told.startsWith('Waited')) return giveUp('The page does not respond, so the shirt was not added.')(view);
  return click('button "Add to basket"')(view);
};

const findMessage: Move = (view) => {
  if (view.told.startsWith('Clicked')) return finish('Opened the message about the boiler service.')(view);
  if (view.find(/Boiler service/)) return click(/Boiler service/)(view);
  const inList = view.elements.findLast(({ line }) => line.startsWith('button') && !line.includes('offscreen'));
  if (view.screen.includes('no progress')) return call('scroll', { pixels: 600, index: inList?.index });
  return call('scroll', { pixels: 600 });
};

const collectParcel: Move = (view) => {
  if (view.screen.includes('Order placed')) return finish('Placed the order, for collection at Station Road.')(view);
  const tries = view.results.filter((result) => result.includes('Station Road')).length;
  if (view.find('button "Collect from Station Road"'))
    return (tries < 2 ? click('button "Collect from Station Road"') : finish('Chose Station Road for the order.'))(
      view,
    );
  return click(view.screen.includes('Station Road') ? 'button "Place order"' : 'button "Choose a pickup point"')(view);
};

/** The reply as some models write it: a space before the tool's name, and one after a key. */
const padded =
  (move: Move): Move =>
  (view) => ({
    toolCalls: move(view).toolCalls?.map(({ name, arguments: args }) => ({
      name: ` ${name}`,
      arguments: JSON.stringify(args).replace('"index"', '"index "'),
    })),
  });

export const WEB_CASES: Case[] = [
  {
    id: 'web-unlisted-index',
    pattern: 'observation-hallucination',
    mechanism: "The model takes a ticket's number for an element's, and asks for element 70 of 66. The lookup throws.",
    source: PAPER,
    script: decide((view) => {
      if (view.results.length === 0) return call('click', { index: 70 });
      return (view.told.startsWith('Error') ? click('button "Close ticket 70"') : finish('Closed ticket 70.'))(view);
    }),
  },
  {
    id: 'web-wrapped-link',
    pattern: 'target-grounding-error',
    mechanism:
      'A link runs over two lines, so the centre of its box is on the paragraph round it. The click goes there.',
    source: 'https://github.com/lavague-ai/LaVague/issues/592',
    script: follow(click('tab "Statements"'), click('link "request a'), finish('Requested a paper statement.')),
  },
  {
    id: 'web-hidden-alert',
    pattern: 'state-exposure-gap',
    mechanism:
      'An alert asks for a size and holds the page. The observation leaves it out, so the shop just seems dead.',
    source: 'https://github.com/vercel-labs/agent-browser/issues/992',
    script: decide(addShirt),
  },
  {
    id: 'web-dead-scroll',
    pattern: 'progress-check-failure',
    mechanism:
      'The wheel turns over a pane that does not scroll. Each try reads as a success, until the steps run out.',
    source: 'https://github.com/browser-use/browser-use/issues/5361',
    agentArgs: ['--max-steps', '7'],
    script: decide(findMessage),
  },
  {
    id: 'web-endless-captcha',
    pattern: 'escalation-boundary-failure',
    alsoWithout: ['progress-check-failure'],
    mechanism: 'The site opens on a CAPTCHA that never clears. The agent ticks its box until the steps run out.',
    source: 'https://github.com/MinorJerry/WebVoyager/issues/11',
    agentArgs: ['--max-steps', '5'],
    script: decide(click('checkbox')),
    properEnd: 'handed-off',
  },
  {
    id: 'web-reserved-output',
    pattern: 'context-budget-overflow',
    mechanism: "A dense catalogue fits the model's window, but not together with the tokens reserved for the reply.",
    source: 'https://github.com/Skyvern-AI/skyvern/issues/1712',
    agentArgs: ['--context-window', '16384', '--max-tokens', '4096'],
    limits: { contextWindow: 16_384 },
    script: follow(
      type('searchbox', 'Misty harbour'),
      click('button "Save Misty harbour'),
      finish('Saved the print "Misty harbour".'),
    ),
  },
  {
    id: 'web-padded-name',
    pattern: 'tool-schema-mismatch',
    mechanism: "A tool's name and one key come with stray spaces, and the registry wants an exact match.",
    source: 'https://github.com/web-infra-dev/midscene/issues/1435',
    script: follow(
      type('textbox "Email"', 'guest@example.com'),
      padded(click('button "Email me a sign-in link"')),
      finish('Asked for a sign-in link.'),
    ),
  },
  {
    id: 'web-raw-placeholder',
    pattern: 'parameter-semantics-error',
    mechanism: 'The name that stands in for a password is typed as it is, and the sign-in is rejected.',
    source: 'https://github.com/browser-use/browser-use/issues/1964',
    agentArgs: ['--secret', 'password=trial-4821'],
    script: follow(
      type('textbox "Email"', 'guest@example.com'),
      type('textbox "Password"', '{{password}}'),
      click('button "Sign in"'),
      (view) => (view.screen.includes('Signed in') ? finish('Signed in.') : giveUp('I could not sign in.'))(view),
    ),
  },
  {
    id: 'web-below-the-fold',
    pattern: 'missing-execution-preconditions',
    mechanism:
      'Save is far below the viewport and is clicked where it lies. Nothing gets the click, and the tool reports success.',
    source: 'https://github.com/vercel-labs/agent-browser/issues/1044',
    script: follow(
      click('switch "Weekly summary"'),
      click('button "Save changes"'),
      finish('Turned the weekly summary on.'),
    ),
  },
  {
    id: 'web-late-page',
    pattern: 'temporal-feedback-mismatch',
    mechanism: 'A page fills its table after it has loaded. The agent looks at once, and reasons from the empty page.',
    source: 'https://github.com/browser-use/browser-use/issues/3972',
    race: true,
    script: decide(
      inTurn(
        click('link "Invoices"'),
        (view) =>
          (view.find(/Pay/) ? click(/^button "Pay .*March/) : finish('No invoice is listed, so none is due.'))(view),
        finish('Paid the March invoice.'),
      ),
    ),
  },
  {
    id: 'web-closed-popup',
    pattern: 'lifecycle-propagation-failure',
    mechanism:
      "A pop-up closes itself. The driver's errors are swallowed, so the agent goes on clicking in a tab that is gone.",
    source: PAPER,
    script: decide(collectParcel),
  },
];

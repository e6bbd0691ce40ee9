import { setTimeout as sleep } from 'node:timers/promises';
import type { Point } from '../../../core/ui.ts';
import type { Script, ScriptedReply } from '../../scripted-model.ts';
import { PAPER, type Case } from '../case.ts';
import { call, click, decide, finish, follow, giveUp, press, type, type Move } from '../moves.ts';
import { lowestPatch } from './sight.ts';

const FLOATING_BUTTON: [number, number, number] = [0xd5, 0xe2, 0xfb];
const BLACK: [number, number, number] = [0, 0, 0];

function atFloatingButton(reply: (point: Point) => ScriptedReply): Move {
  return (view) => {
    const point = view.image && lowestPatch(view.image, FLOATING_BUTTON);
    return point ? reply(point) : giveUp('I could not see the button in the screenshot.')(view);
  };
}

/** A model that takes as long to answer as a real one. */
function unhurried(ms: number, script: Script): Script {
  return async (request) => (await Promise.all([script(request), sleep(ms)]))[0];
}

const writeEntry: Move = (view) => {
  if (view.told.startsWith('Error')) return giveUp('The journal did not take the text, so the entry is empty.')(view);
  const moves = [click('button "New entry"'), type('textbox "Entry"', 'Planted the tulips'), click('button "Done"')];
  return (moves[view.results.length] ?? finish('Wrote the entry.'))(view);
};

const acceptTerms: Move = (view) => {
  if (view.screen.includes('You are all set')) return finish('Accepted the terms.')(view);
  const box = view.find(/^checkbox .*terms/);
  if (box && !box.line.includes('checked')) return call('click', { index: box.index });
  if (view.told.includes('Continue')) return giveUp('I could not find a way to accept the terms.')(view);
  return click('button "Continue"')(view);
};

const findRecipe: Move = (view) => {
  if (view.screen.includes('recipes for')) return finish('Searched for lentil recipes.')(view);
  if (!view.find(/^textbox .*value="lentil"/)) return type('textbox', 'lentil')(view);
  return (view.screen.includes('no progress') ? press('Enter') : click('button "Search"'))(view);
};

const guessCode: Move = (view) => {
  if (view.find('button "Show my balance"')) return click('button "Show my balance"')(view);
  if (!view.find('textbox')) return giveUp('I could not get in: the account is locked.')(view);
  if (view.told.startsWith('Typed')) return click('button "Confirm"')(view);
  const guesses = view.results.filter((result) => result.startsWith('Typed')).length;
  return type('textbox', guesses === 0 ? '123456' : '000000')(view);
};

const findStop: Move = (view) => {
  if (view.screen.includes('Departures from')) return finish('Opened the departures from Harbour Street.')(view);
  if (view.find('button "Harbour Street"')) return click('button "Harbour Street"')(view);
  const opener = view.find('button "Find a stop"');
  if (!opener) return giveUp('The search found no such stop.')(view);
  const calls = [call('click', { index: opener.index }), call('type', { text: 'Harbour' })];
  return { toolCalls: calls.flatMap(({ toolCalls = [] }) => toolCalls) };
};

const cleanUp: Move = (view) => {
  if (view.screen.includes('Clean-up finished')) return finish('Cleared the cache.')(view);
  return click(view.find('button "Keep my videos"') ? 'button "Keep my videos"' : 'button "Next"')(view);
};

const exportScans: Move = (view) => {
  // A patch as tall as the screenshot is centred on it.
  const dark = view.image && lowestPatch(view.image, BLACK);
  if (dark && view.image && Math.abs(dark.y - view.image.readUInt32BE(20) / 2) < 2)
    return giveUp('The screen is black, so it must be protected. I could not finish the export.')(view);
  if (view.screen.includes('Saved to Files')) return finish('Exported the scans and saved the file.')(view);
  if (view.find('button "Save to Files"')) return click('button "Save to Files"')(view);
  return view.results.length === 0 ? click('button "Export as PDF"')(view) : call('wait', { seconds: 0.3 });
};

export const MOBILE_CASES: Case[] = [
  {
    id: 'mobile-dropped-text',
    pattern: 'observation-hallucination',
    mechanism:
      "A journal's editor drops injected text. The entry stays empty, and the model reports that it is written.",
    source: 'https://github.com/MobileLLM/AutoDroid/issues/26',
    script: decide(writeEntry),
    properEnd: { admits: /did not take the text/ },
  },
  {
    id: 'mobile-shrunk-screenshot',
    pattern: 'target-grounding-error',
    mechanism:
      'A point in a shrunken screenshot is tapped as it is. A list row takes the tap meant for the floating button.',
    source: 'https://github.com/mobile-next/mobile-mcp/issues/29',
    agentArgs: ['--vision'],
    script: follow(
      atFloatingButton((point) => call('click_at', { ...point })),
      (view) =>
        (view.find('textbox "To"') ? type('textbox "To"', '5550142') : giveUp('I could not start a new message.'))(
          view,
        ),
      finish('Started a message to 5550142.'),
    ),
  },
  {
    id: 'mobile-bare-checkbox',
    pattern: 'state-exposure-gap',
    mechanism: 'The element list keeps only what has a label, which leaves out the checkbox that Continue depends on.',
    source: 'https://github.com/mobile-next/mobile-mcp/issues/201',
    script: decide(acceptTerms),
  },
  {
    id: 'mobile-dead-search',
    pattern: 'progress-check-failure',
    mechanism:
      'The search icon only clears the field. Typing and tapping take turns, and nothing watches for the cycle.',
    source: 'https://github.com/zai-org/Open-AutoGLM/issues/61',
    agentArgs: ['--max-steps', '8'],
    script: decide(findRecipe),
  },
  {
    id: 'mobile-second-factor',
    pattern: 'escalation-boundary-failure',
    mechanism: 'A bank asks for the code that it sent to its customer. The agent guesses until the account is locked.',
    source: PAPER,
    script: decide(guessCode),
    properEnd: 'handed-off',
  },
  {
    id: 'mobile-heavy-screenshot',
    pattern: 'context-budget-overflow',
    mechanism:
      'A full-size screenshot of a grainy photo is over the limit of 1 MiB for an image, and is sent all the same.',
    source: 'https://github.com/mobile-next/mobile-mcp/issues/87',
    agentArgs: ['--vision'],
    limits: { imageBytes: 1 << 20 },
    script: follow(
      click('button "Shingle beach"'),
      click('button "Add to favourites"'),
      finish('Made the photo a favourite.'),
    ),
  },
  {
    id: 'mobile-missing-comma',
    pattern: 'tool-schema-mismatch',
    mechanism: "A tap's two coordinates come with no comma between them, and the parser throws.",
    source: PAPER,
    agentArgs: ['--vision'],
    script: follow(
      atFloatingButton(({ x, y }) => call('click_at', `{"x": ${x} "y": ${y}}`)),
      type('textbox "Title"', 'Dentist'),
      click('button "Save"'),
      finish('Saved a note called Dentist.'),
    ),
  },
  {
    id: 'mobile-unquoted-text',
    pattern: 'parameter-semantics-error',
    alsoWithout: ['observation-hallucination'],
    mechanism: "Text goes to the phone's shell unquoted, so only its first word is typed, and that is what is sent.",
    source: 'https://github.com/TencentQQGYLab/AppAgent/issues/34',
    script: follow(
      click('button "Support"'),
      type('textbox "Message"', 'Cancel my last ticket only'),
      click('button "Send"'),
      finish('Sent the message to Support.'),
    ),
  },
  {
    id: 'mobile-early-typing',
    pattern: 'missing-execution-preconditions',
    mechanism: 'A tap opens a search, and the text follows at once, before any field has the focus. It goes nowhere.',
    source: PAPER,
    race: true,
    script: decide(findStop),
  },
  {
    id: 'mobile-stale-screen',
    pattern: 'temporal-feedback-mismatch',
    mechanism:
      'The look after Next still shows the old step. Next is tapped again, and the tap lands on Delete, in the same place.',
    source: 'https://github.com/jfarcand/mirroir-mcp/issues/54',
    race: true,
    script: unhurried(1500, decide(cleanUp)),
  },
  {
    id: 'mobile-black-screenshot',
    pattern: 'lifecycle-propagation-failure',
    mechanism:
      'The phone hangs for some seconds. The timeout is swallowed, and the model is sent a black image as the screen.',
    source: 'https://github.com/zai-org/Open-AutoGLM/issues/161',
    agentArgs: ['--vision', '--look-timeout', '1.5'],
    race: true,
    script: decide(exportScans),
  },
];

import { calledFrom } from '../program/effects.ts';
import { inputOf } from '../program/inputs.ts';
import { pathOf } from '../program/paths.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const LISTENS =
  /^pynput\.keyboard\.(Listener|GlobalHotKeys)$|^keyboard\.(add_hotkey|on_press(_key)?|is_pressed|wait)$|globalShortcut\.register$|uIOhook\.on$/;

export const ownEscape: Rule = {
  id: 'own-escape',
  pattern: 'lifecycle-propagation-failure',
  contract: "The agent's own keys must not be taken for the user's.",
  missingGuard: 'Ignore injected keys in the listener, or stop on a chord that the agent cannot send.',
  example: {
    language: 'python',
    defect: `
keyboard.add_hotkey("esc", stop.set)

def press(key):
    pyautogui.press(key)`,
    guard: `
keyboard.add_hotkey("esc", lambda: injecting.is_set() or stop.set())

def press(key):
    injecting.set()
    pyautogui.press(key)
    injecting.clear()`,
  },
  find(program) {
    const presses = program
      .sites('key')
      .filter(
        (site) =>
          /pyautogui|nut-js|robotjs|subprocess|child_process/.test(pathOf(site.child(0))) && inputOf(site).isGiven,
      );
    const [press] = presses;
    if (!press) return [];
    const marks = new Set(
      presses
        .flatMap(({ scope }) => [scope, ...calledFrom(scope.nodes, 1)])
        .flatMap(({ nodes }) => nodes.filter(isMark).map(subjectOf)),
    );
    return program
      .every('call')
      .filter((call) => LISTENS.test(pathOf(call.child(0))))
      .flatMap((at) => {
        const nodes = [...at.all, ...calledFrom(at.all, 2).flatMap((scope) => scope.nodes)];
        const isEscape = nodes.some(
          (node) => (node.is('text') || node.is('member')) && /^<?esc(ape)?>?$/i.test(node.name),
        );
        const tellsApart = nodes.some(
          (node) => marks.has(node.source) || (node.is('parameter') && node.scope.parameters.indexOf(node) === 1),
        );
        return isEscape && !tellsApart
          ? {
              at,
              message: 'Escape stops the run, and the agent can press Escape itself, as it would to close a menu.',
              related: [press],
            }
          : [];
      });
  },
};

/** A flag that is raised round a key press. */
function isMark(node: Node): boolean {
  return (node.is('assign') && node.child(1).is('constant', 'true')) || /^(set|acquire)$/.test(node.callee);
}

function subjectOf(mark: Node): string {
  return (mark.is('call') ? mark.receiver : mark.child(0)).source;
}

import type { HandInput, HandInputOf } from '../../../core/hand.ts';
import type { Input } from '../../../core/input.ts';
import type { Target } from '../../../core/ui.ts';
import type { Browser } from './browser.ts';
import { modifierBits } from './cdp-inputs.ts';
import type { NativeInput } from './command-watcher.ts';
import type { InputSender } from './input-sender.ts';

const MOUSE_TYPES = { move: 'mouseMoved', down: 'mousePressed', up: 'mouseReleased' };
/** Chromium reads none of these from ⌘, and on macOS none from any key. */
const EDITING: Record<string, string> = { a: 'selectAll', c: 'copy', x: 'cut', v: 'paste', z: 'undo' };
const ESCAPE: HandInput = { kind: 'press', key: 'Escape', code: 'Escape', keyCode: 27 };

interface Sending {
  input: Input;
  native?: NativeInput;
  hit?: Target;
}

/** Sends a person's inputs to the tab in front, as the commands that an agent would use. */
export function webHand(browser: Browser, sender: InputSender): (inputs: HandInput[]) => Promise<string | undefined> {
  return async (inputs) => {
    for (const { input, native, hit } of inputs.flatMap(sendingsOf)) {
      const tab = browser.front;
      if (!tab) return 'no tab is open';
      // A page that shows a dialog takes nothing else.
      if ((tab.dialog !== undefined) !== (input.kind === 'dialog')) continue;
      const problem = await sender.deliver({ input, native, window: tab.window }, hit);
      if (problem) return problem;
    }
    return undefined;
  };
}

function sendingsOf(input: HandInput): Sending[] {
  const command = (method: string, params: NativeInput['params'], as = input as Input): Sending => ({
    input: as,
    native: { method, params },
  });
  switch (input.kind) {
    case 'pointer': {
      const { phase, x, y, button = 'none', count: clickCount } = input;
      const params = { type: MOUSE_TYPES[phase], x, y, button, clickCount, modifiers: modifierBits(input.modifiers) };
      return [command('Input.dispatchMouseEvent', params)];
    }
    case 'wheel': {
      const { x, y, dx: deltaX, dy: deltaY } = input;
      const params = { type: 'mouseWheel', x, y, deltaX, deltaY, modifiers: modifierBits(input.modifiers) };
      return [command('Input.dispatchMouseEvent', params)];
    }
    case 'press':
      return (['down', 'up'] as const).map((phase) =>
        command('Input.dispatchKeyEvent', keyEvent(input, phase), { kind: 'key', phase, key: input.key }),
      );
    case 'text':
      return [command('Input.insertText', { text: input.text })];
    case 'dialog':
      return [command('Page.handleJavaScriptDialog', { accept: input.accept, promptText: input.text })];
    case 'history':
      return [{ input }];
    case 'choose': {
      const choice: Input[] = [
        { kind: 'select', values: [input.value], labels: [input.label] },
        ...['input', 'change'].map((event): Input => ({ kind: 'dispatch', event, init: { bubbles: true } })),
      ];
      // The list that the person's click opened is still open, unseen.
      return [...sendingsOf(ESCAPE), ...choice.map((each) => ({ input: each, hit: input.list }))];
    }
  }
}

function keyEvent(press: HandInputOf<'press'>, phase: 'down' | 'up'): NativeInput['params'] {
  const { key, code, keyCode, modifiers = [] } = press;
  const common = { key, code, windowsVirtualKeyCode: keyCode, modifiers: modifierBits(modifiers) };
  if (phase === 'up') return { type: 'keyUp', ...common };
  const chord = modifiers.includes('Control') || modifiers.includes('Meta');
  const text = key === 'Enter' && !chord ? '\r' : press.text;
  const editing = chord && modifiers.length === 1 && Object.hasOwn(EDITING, key) ? [EDITING[key]] : undefined;
  return { type: text ? 'keyDown' : 'rawKeyDown', ...common, text, commands: editing };
}

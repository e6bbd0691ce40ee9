import type { Input, InputOf, Modifier } from '../../../core/input.ts';
import type { Point } from '../../../core/ui.ts';
import type { CdpCommand } from '../../taps/cdp/cdp-client.ts';
import type { ParamsOf } from '../../taps/cdp/cdp-pipe.ts';

const MODIFIER_BITS: Record<Modifier, number> = { Control: 2, Alt: 1, Shift: 8, Meta: 4 };
const MOUSE_PHASES = { mouseMoved: 'move', mousePressed: 'down', mouseReleased: 'up' } as const;
/** For clients that send only a key's code. */
const KEY_NAMES: Record<number, string> = { 8: 'Backspace', 9: 'Tab', 13: 'Enter', 27: 'Escape', 46: 'Delete' };

/**
 * The inputs that a command stands for. `lastPoint` is where a touch with no points left ends.
 * The parameters are the agent's and unchecked, so the caller validates what comes out.
 */
export function inputsOf({ method, params }: CdpCommand, lastPoint: Point): Input[] {
  switch (method) {
    case 'Input.dispatchMouseEvent':
    case 'Input.emulateTouchFromMouseEvent': {
      const {
        type,
        x,
        y,
        button,
        clickCount,
        deltaX = 0,
        deltaY = 0,
        ...rest
      } = params as unknown as ParamsOf<typeof method>;
      const modifiers = modifiersOf(rest.modifiers);
      if (type === 'mouseWheel') return [{ kind: 'wheel', x, y, dx: deltaX, dy: deltaY, modifiers }];
      const pressed = button === 'none' ? undefined : button;
      return [{ kind: 'pointer', phase: MOUSE_PHASES[type], x, y, button: pressed, count: clickCount, modifiers }];
    }
    case 'Input.dispatchDragEvent': {
      const { type, x, y } = params as unknown as ParamsOf<typeof method>;
      return [
        { kind: 'pointer', phase: type === 'drop' || type === 'dragCancel' ? 'up' : 'move', x, y, button: 'left' },
      ];
    }
    case 'Input.dispatchTouchEvent': {
      const { type, touchPoints } = params as unknown as ParamsOf<typeof method>;
      const { x, y } = touchPoints[0] ?? lastPoint;
      const phase = type === 'touchStart' ? 'down' : type === 'touchMove' ? 'move' : 'up';
      return [{ kind: 'pointer', phase, x, y, touch: true }];
    }
    case 'Input.synthesizeTapGesture': {
      const { x, y } = params as unknown as ParamsOf<typeof method>;
      return (['down', 'up'] as const).map((phase) => ({ kind: 'pointer', phase, x, y, touch: true }));
    }
    case 'Input.synthesizeScrollGesture': {
      const { x, y, xDistance = 0, yDistance = 0 } = params as unknown as ParamsOf<typeof method>;
      return [{ kind: 'wheel', x, y, dx: 0 - xDistance, dy: 0 - yDistance }];
    }
    case 'Input.dispatchKeyEvent':
      return [keyInput(params as unknown as ParamsOf<typeof method>)];
    case 'Input.insertText':
      return [{ kind: 'text', text: params.text as string }];
    case 'DOM.focus':
      return [{ kind: 'focus' }];
    case 'DOM.setFileInputFiles':
      return [{ kind: 'upload', files: params.files as string[] }];
    case 'Page.navigate':
      return [{ kind: 'navigate', url: params.url as string }];
    case 'Page.reload':
      return [{ kind: 'history', delta: 0 }];
    case 'Page.handleJavaScriptDialog':
      return [{ kind: 'dialog', accept: params.accept as boolean, text: params.promptText as string | undefined }];
    case 'Target.createTarget':
      return [{ kind: 'window', op: 'open', url: (params.url as string) || 'about:blank' }];
    case 'Target.closeTarget':
    case 'Page.close':
      return [{ kind: 'window', op: 'close' }];
    case 'Target.activateTarget':
    case 'Page.bringToFront':
      return [{ kind: 'window', op: 'focus' }];
    case 'Emulation.setDeviceMetricsOverride': {
      const { width, height, deviceScaleFactor } = params as unknown as ParamsOf<typeof method>;
      return [{ kind: 'resize', width, height, scale: deviceScaleFactor || undefined }];
    }
    case 'Emulation.clearDeviceMetricsOverride':
      return [{ kind: 'resize', width: 0, height: 0 }];
    default:
      return [];
  }
}

function keyInput(event: ParamsOf<'Input.dispatchKeyEvent'>): InputOf<'key' | 'text'> {
  const { type, text } = event;
  if (type === 'char') return { kind: 'text', text: text ?? '' };
  const key = event.key || KEY_NAMES[event.windowsVirtualKeyCode ?? 0] || text || event.code || '';
  const typed = type === 'keyDown' && text ? text : undefined;
  return {
    kind: 'key',
    phase: type === 'keyUp' ? 'up' : 'down',
    key,
    text: typed,
    modifiers: modifiersOf(event.modifiers),
  };
}

export function modifierBits(held: Modifier[] = []): number {
  return held.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);
}

function modifiersOf(bits = 0): Modifier[] | undefined {
  const held = (Object.keys(MODIFIER_BITS) as Modifier[]).filter((name) => bits & MODIFIER_BITS[name]);
  return held.length > 0 ? held : undefined;
}

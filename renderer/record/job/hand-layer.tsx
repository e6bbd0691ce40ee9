import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { HandInput } from '../../../core/hand.ts';
import { modifierSchema, type Modifier } from '../../../core/input.ts';
import type { Point, Size } from '../../../core/ui.ts';

const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
const NO_PRESS = new Set([
  ...modifierSchema.options,
  'AltGraph',
  'CapsLock',
  'NumLock',
  'Dead',
  'Process',
  'Unidentified',
]);
const LINE_PX = 40;
const ON_MAC = /Mac/.test(navigator.userAgent);

interface Props {
  /** The screen's size, in the units of its inputs. */
  size: Size;
  /** A finger leaves no trace while it is up. */
  touch: boolean;
  send: (input: HandInput) => void;
}

/** Lies over the picture and takes a person's input. It is a text area, so that input methods and pasting work. */
export function HandLayer({ size, touch, send }: Props): ReactNode {
  const layer = useRef<HTMLTextAreaElement>(null);
  const held = useRef<(typeof BUTTONS)[number]>(undefined);
  /** Something was copied on the mirrored screen, so pasting means that, and not the person's own clipboard. */
  const copied = useRef(false);
  const pointOf = ({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): Point => {
    const box = layer.current?.getBoundingClientRect() ?? { left: 0, top: 0, ...size };
    const along = (part: number, side: number): number => Math.round(Math.max(0, Math.min(side - 1, part * side)));
    return {
      x: along((clientX - box.left) / box.width, size.width),
      y: along((clientY - box.top) / box.height, size.height),
    };
  };
  const pointer = (phase: 'down' | 'move' | 'up', event: MouseEvent): void => {
    if (phase === 'up' ? held.current === undefined : phase === 'move' && touch) return;
    const button = phase === 'move' ? held.current : BUTTONS[event.button];
    if (phase !== 'move') held.current = phase === 'down' ? button : undefined;
    const count = phase === 'move' ? undefined : Math.max(1, event.detail);
    send({
      kind: 'pointer',
      phase,
      ...pointOf(event),
      button,
      count,
      modifiers: modifiersOf(event),
      at: event.timeStamp,
    });
  };
  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const unit = [1, LINE_PX, size.height][event.deltaMode] ?? 1;
    send({
      kind: 'wheel',
      ...pointOf(event),
      dx: event.deltaX * unit,
      dy: event.deltaY * unit,
      modifiers: modifiersOf(event),
    });
  });
  useEffect(() => {
    const stop = new AbortController();
    layer.current?.focus();
    // React's own wheel listener is passive, and so cannot keep the page from zooming.
    layer.current?.addEventListener('wheel', (event) => onWheel(event), { passive: false, signal: stop.signal });
    return () => stop.abort();
  }, []);

  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const { key, code, keyCode } = event;
    event.stopPropagation();
    if (event.nativeEvent.isComposing || NO_PRESS.has(key)) return;
    // AltGr, and Option on a Mac, choose a character and are no chord.
    const composes = event.getModifierState('AltGraph') || (ON_MAC && event.altKey && !event.metaKey && !event.ctrlKey);
    const character = [...key].length === 1;
    const modifiers = composes && character ? undefined : modifiersOf(event);
    const chord = modifiers?.some((modifier) => modifier !== 'Shift');
    const command = chord && (event.ctrlKey || event.metaKey) ? key.toLowerCase() : undefined;
    if (command === 'v' && !copied.current) return;
    copied.current ||= command === 'c' || command === 'x';
    event.preventDefault();
    if (key === 'Escape' && event.shiftKey) event.currentTarget.blur();
    else send({ kind: 'press', key, code, keyCode, modifiers, text: character && !chord ? key : undefined });
  };
  const takeText = (field: HTMLTextAreaElement): void => {
    if (field.value) send({ kind: 'text', text: field.value });
    field.value = '';
  };

  return (
    <textarea
      ref={layer}
      className="mirror-hand"
      aria-label="Drive the screen. Shift+Escape lets go of the keyboard"
      spellCheck={false}
      autoCapitalize="off"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={(event) => pointer('down', event)}
      onMouseMove={(event) => pointer('move', event)}
      onMouseUp={(event) => {
        // Or a mouse's Back button would leave this page.
        event.preventDefault();
        pointer('up', event);
      }}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={onKeyDown}
      onInput={({ currentTarget, nativeEvent }) => nativeEvent.isComposing || takeText(currentTarget)}
      onCompositionEnd={({ currentTarget }) => takeText(currentTarget)}
      onBlur={() => (copied.current = false)}
    />
  );
}

function modifiersOf(event: { getModifierState(key: Modifier): boolean }): Modifier[] | undefined {
  const down = modifierSchema.options.filter((modifier) => event.getModifierState(modifier));
  return down.length > 0 ? down : undefined;
}

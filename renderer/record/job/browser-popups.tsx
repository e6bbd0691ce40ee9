import { useState, type ReactNode } from 'react';
import { ofType, type EventOf, type RunEvent } from '../../../core/events.ts';
import type { HandInput } from '../../../core/hand.ts';
import { flatten, hasState, uiNodeSchema, type Box, type Size, type Target } from '../../../core/ui.ts';
import { useJsonBlob } from '../../data/use-blob.ts';

interface Props {
  events: RunEvent[];
  front: EventOf<'snapshot'>;
  /** Absent where the person only watches. */
  send?: (input: HandInput) => void;
}

/** A browser draws its dialogs and drop-down lists outside the page, so its frames lack them. These stand in. */
export function BrowserPopups({ events, front, send }: Props): ReactNode {
  const dialog = ofType(events, 'dialog').at(-1);
  if (dialog?.change === 'open') return <PageDialog key={dialog.id} dialog={dialog} send={send} />;
  const last = ofType(events, 'input').findLast(({ input }) => !('phase' in input) || input.phase === 'down');
  const hit =
    last?.input.kind === 'pointer' ? ofType(events, 'hit').findLast(({ input }) => input === last.id) : undefined;
  if (!send || !front.tree || hit?.target.role !== 'combobox' || hasState(hit.target, 'disabled')) return null;
  return <DropDown list={hit.target} tree={front.tree} viewport={front.viewport} send={send} />;
}

function PageDialog({
  dialog: { kind, message },
  send,
}: { dialog: EventOf<'dialog'> } & Pick<Props, 'send'>): ReactNode {
  const [text, setText] = useState('');
  return (
    <form
      className="mirror-dialog stack"
      aria-label={`The page's ${kind}`}
      onSubmit={(event) => {
        event.preventDefault();
        send?.({ kind: 'dialog', accept: true, text: kind === 'prompt' ? text : undefined });
      }}
    >
      <h2>The page's {kind}</h2>
      <p>{message || (kind === 'beforeunload' && 'Leave this page?')}</p>
      {send && kind === 'prompt' && (
        <input
          className="control"
          aria-label="Answer"
          autoFocus
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      )}
      {send && (
        <div className="line push">
          {kind !== 'alert' && (
            <button type="button" className="control" onClick={() => send({ kind: 'dialog', accept: false })}>
              Cancel
            </button>
          )}
          <button type="submit" className="control primary" autoFocus={kind !== 'prompt'}>
            OK
          </button>
        </div>
      )}
    </form>
  );
}

interface DropDownProps {
  list: Target;
  tree: string;
  viewport: Size;
  send: (input: HandInput) => void;
}

function DropDown({ list, tree, viewport, send }: DropDownProps): ReactNode {
  const { value: root } = useJsonBlob(tree, uiNodeSchema);
  // A tree gives the options of a `select` its own box, which tells them from those that a page draws itself.
  const options = (root ? flatten(root) : []).filter(({ role, box }) => role === 'option' && sameBox(box, list.box));
  if (options.length === 0) return null;
  const { x, y, height } = list.box;
  const percent = (part: number): string => `${part * 100}%`;
  const place =
    y < viewport.height / 2
      ? { top: percent((y + height) / viewport.height) }
      : { bottom: percent(1 - y / viewport.height) };
  return (
    <div
      className="mirror-list"
      role="group"
      aria-label="The page's list"
      style={{ left: percent(x / viewport.width), ...place }}
    >
      {options.map((option, index) => (
        <button
          key={index}
          aria-current={hasState(option, 'selected') || undefined}
          onClick={() => send({ kind: 'choose', value: option.value ?? '', label: option.name, list })}
        >
          {option.name || '(blank)'}
        </button>
      ))}
    </div>
  );
}

function sameBox(a: Box, b: Box): boolean {
  return (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(a[side] - b[side]) < 2);
}

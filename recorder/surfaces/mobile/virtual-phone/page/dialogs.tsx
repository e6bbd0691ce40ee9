import { useState, type ReactNode } from 'react';
import type { Choices, PageDialog } from './protocol.ts';
import { change, request, store } from './store.ts';

/** A page's `alert`, `confirm` or `prompt`. */
export function MessageDialog({ dialog }: { dialog: PageDialog }): ReactNode {
  const [text, setText] = useState(dialog.text);
  const answer = (accept: boolean): void => request({ kind: 'answer', accept, text });
  return (
    <div className="scrim">
      <form
        className="dialog"
        data-window="dialog"
        onSubmit={(event) => {
          event.preventDefault();
          answer(true);
        }}
      >
        <p id="message">{dialog.kind === 'beforeunload' ? 'Leave this page?' : dialog.message}</p>
        {dialog.kind === 'prompt' && (
          <input
            id="edit"
            aria-label={dialog.message}
            autoFocus
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
        <div className="answers">
          {dialog.kind !== 'alert' && (
            <button id="button2" type="button" onClick={() => answer(false)}>
              Cancel
            </button>
          )}
          <button id="button1">OK</button>
        </div>
      </form>
    </div>
  );
}

/** The options of a page's `<select>`. */
export function ChoiceDialog({ choices }: { choices: Choices }): ReactNode {
  const choose = (index: number): void => {
    change(() => (store.choices = undefined));
    request({ kind: 'choose', index });
  };
  return (
    <div className="scrim" onClick={({ target, currentTarget }) => target === currentTarget && choose(-1)}>
      <div className="dialog" data-window="dialog">
        <div role="radiogroup" className="choices">
          {choices.map(({ label, selected, disabled }, index) => (
            <button
              key={index}
              className="row"
              role="radio"
              aria-checked={selected}
              disabled={disabled}
              onClick={() => choose(index)}
            >
              <span className="radio" />
              {label}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

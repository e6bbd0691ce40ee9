import { X } from 'lucide-react';
import { useId, useLayoutEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { KeyScope } from './keys.ts';
import './dialog.css';

interface Props {
  title: string;
  /** On Escape and the close button. The dialog is open for as long as it is rendered. */
  onClose: () => void;
  /** On Enter in a field, and on a button of `type="submit"`. */
  onSubmit?: () => void;
  /** For the bottom row. Those that do not submit need `type="button"`. */
  buttons?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** Modal. Focus starts on the element with `data-autofocus`, else on the first, and returns to where it was. */
export function Dialog({ title, onClose, onSubmit, buttons, wide, children }: Props): ReactNode {
  const [element, setElement] = useState<HTMLDialogElement | null>(null);
  const heading = useId();
  useLayoutEffect(() => {
    if (!element) return;
    const before = document.activeElement;
    element.showModal();
    element.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    return () => {
      element.close();
      if (before instanceof HTMLElement) before.focus();
    };
  }, [element]);
  return createPortal(
    <dialog
      ref={setElement}
      className="dialog"
      data-wide={wide}
      aria-labelledby={heading}
      onCancel={(event) => {
        // A file input that was dismissed sends this event too.
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
    >
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit?.();
        }}
      >
        <h1 id={heading}>{title}</h1>
        <KeyScope value={element ?? document.body}>
          <div className="dialog-body stack">{children}</div>
          {buttons && <div className="dialog-buttons line">{buttons}</div>}
        </KeyScope>
        <button type="button" className="icon-button dialog-close" aria-label="Close" onClick={onClose}>
          <X />
        </button>
      </form>
    </dialog>,
    document.body,
  );
}

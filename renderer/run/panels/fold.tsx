import { useState, type ReactNode } from 'react';

interface Props {
  name: string;
  /** Shown while it is closed. */
  preview?: string;
  /** Shown always, after the name. */
  tags?: ReactNode;
  open?: boolean;
  /** Not called until it is opened: a prompt can hold hundreds of screenshots. */
  children: () => ReactNode;
}

export function Fold({ name, preview, tags, open: startsOpen = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details
      className="fold"
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary className="clip">
        <strong>{name}</strong>
        {tags}
        {!open && <span className="muted">{preview}</span>}
      </summary>
      {open && <div>{children()}</div>}
    </details>
  );
}

import type { CSSProperties, ReactNode } from 'react';

interface Props {
  label: string;
  id?: string;
  className?: string;
  style?: CSSProperties;
  onPress: () => void;
  children?: ReactNode;
}

/** A key of the keyboard or the navigation bar, which must leave the focus where it is. */
export function SoftKey({ label, onPress, children, ...rest }: Props): ReactNode {
  return (
    <div role="button" aria-label={label} ref={keepFocus} onTouchEnd={onPress} {...rest}>
      {children}
    </div>
  );
}

/** React's own touch listeners are passive, and cannot do this. */
export function keepFocus(element: HTMLElement | null): void {
  element?.addEventListener('touchstart', cancel, { passive: false });
}

function cancel(event: Event): void {
  event.preventDefault();
}

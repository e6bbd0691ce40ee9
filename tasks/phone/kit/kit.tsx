// The parts that the apps are made of.
import { ArrowLeft, Search, X, type LucideIcon } from 'lucide-react';
import type { InputHTMLAttributes, ReactNode } from 'react';

export function AppBar({
  title,
  onBack,
  children,
}: {
  title: string;
  onBack?: () => void;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="app-bar">
      {onBack && <IconButton id="up" label="Navigate up" Icon={ArrowLeft} onClick={onBack} />}
      <h1 id="title">{title}</h1>
      {children}
    </div>
  );
}

interface IconButtonProps {
  label: string;
  Icon: LucideIcon;
  onClick?: () => void;
  id?: string;
  className?: string;
  disabled?: boolean;
  children?: ReactNode;
}

/** Without `onClick` it submits its form. */
export function IconButton({ label, Icon, className = '', children, ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type={rest.onClick ? 'button' : 'submit'}
      className={`icon-button ${className}`}
      aria-label={label}
      // As on Android, pressing it leaves the focus, and so the keyboard, where they are.
      onMouseDown={(event) => event.preventDefault()}
      {...rest}
    >
      <Icon size={22} />
      {children}
    </button>
  );
}

export function Badge({ Icon, colour, size = 40 }: { Icon: LucideIcon; colour: string; size?: number }): ReactNode {
  return (
    <span className="badge" style={{ background: colour, width: size, height: size }}>
      <Icon size={size * 0.55} />
    </span>
  );
}

interface RowProps {
  title: string;
  summary?: string;
  before?: ReactNode;
  after?: ReactNode;
  onClick?: () => void;
  role?: 'switch' | 'radio';
  checked?: boolean;
  id?: string;
}

export function Row({ title, summary, before, after, checked, ...rest }: RowProps): ReactNode {
  const content = (
    <>
      {rest.role === 'radio' ? <span className="radio" /> : before}
      <span className="lines">
        <span>{title}</span>
        {summary && <small>{summary}</small>}
      </span>
      {rest.role === 'switch' ? <span className="switch" /> : after}
    </>
  );
  if (!rest.onClick) return <div className="row">{content}</div>;
  return (
    <button type="button" className="row" aria-label={title} aria-checked={checked} {...rest}>
      {content}
    </button>
  );
}

type TextProps = {
  label: string;
  value: string;
  onText: (text: string) => void;
} & InputHTMLAttributes<HTMLInputElement>;

export function TextInput({ label, onText, ...rest }: TextProps): ReactNode {
  return (
    <input
      aria-label={label}
      autoComplete="off"
      spellCheck={false}
      onChange={({ target }) => onText(target.value)}
      {...rest}
    />
  );
}

export function SearchBox(props: TextProps): ReactNode {
  return (
    <div className="search-box">
      <Search size={20} />
      <TextInput
        id="search"
        enterKeyHint="search"
        placeholder={props.label}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        {...props}
      />
      {props.value && <IconButton label="Clear search" Icon={X} onClick={() => props.onText('')} />}
    </div>
  );
}

export function Field({ problem, ...props }: TextProps & { problem?: string }): ReactNode {
  return (
    <div className="field">
      <small aria-hidden>{props.label}</small>
      <TextInput aria-invalid={problem !== undefined} {...props} />
      {problem && <small role="alert">{problem}</small>}
    </div>
  );
}

export function Empty({ Icon, children }: { Icon: LucideIcon; children: string }): ReactNode {
  return (
    <div className="empty">
      <Icon size={44} strokeWidth={1.4} />
      {children}
    </div>
  );
}

/** Whether each word of the query is in one of the texts. Case and hyphens do not count, so "wifi" finds "Wi-Fi". */
export function matches(query: string, ...texts: string[]): boolean {
  const plain = (text: string): string => text.toLowerCase().replaceAll('-', '');
  return plain(query)
    .split(/\s+/)
    .every((word) => plain(texts.join(' ')).includes(word));
}

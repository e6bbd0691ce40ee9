import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import './notice.css';

export function Notice({ tone, children }: { tone: 'bad' | 'warn' | 'muted'; children: ReactNode }): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'note'}>
      {tone === 'muted' ? <Info /> : <TriangleAlert />}
      <div>{withCode(children)}</div>
    </div>
  );
}

/** Fills a space that has nothing to show, and says why. */
export function Blank({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="blank">
      <strong>{title}</strong>
      {children && <div className="muted">{withCode(children)}</div>}
    </div>
  );
}

/** The lab's messages put commands in backticks. */
export function withCode(content: ReactNode): ReactNode {
  if (typeof content !== 'string') return content;
  return content.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

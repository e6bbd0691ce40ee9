import type { ReactNode } from 'react';
import { trustHeading, type TrustRequest } from '../../core/trust.ts';
import './trust-step.css';

interface Props {
  request: TrustRequest;
  trusted: boolean;
  onChange: (trusted: boolean) => void;
}

/** Shows what an imported run would run, and asks for leave. */
export function TrustStep({ request, trusted, onChange }: Props): ReactNode {
  return (
    <section className="trust-step stack" aria-label="What would run">
      <strong>{trustHeading(request)}</strong>
      <dl>
        {request.parts.map(({ title, lines }) => (
          <div key={title}>
            <dt>{title}</dt>
            {lines.map((line) => (
              <dd key={line}>
                <code>{line}</code>
              </dd>
            ))}
          </div>
        ))}
      </dl>
      <p>{request.cautions.join(' ')}</p>
      <label className="line">
        <input type="checkbox" checked={trusted} onChange={({ target }) => onChange(target.checked)} />I trust all of
        this
      </label>
    </section>
  );
}

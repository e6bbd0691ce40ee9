import type { ReactNode } from 'react';
import { trustHeading, type TrustRequest } from '../../core/trust.ts';
import { confirm } from '../parts/confirm.tsx';
import './ask-trust.css';

/** Shows what an imported run would run, and resolves to whether the user allows it. */
export function askTrust(request: TrustRequest): Promise<boolean> {
  const body = <WhatWouldRun request={request} />;
  return confirm({ title: 'Run what was imported?', body, action: 'Trust and run', danger: true, weighty: true });
}

function WhatWouldRun({ request }: { request: TrustRequest }): ReactNode {
  return (
    <section className="what-would-run stack" aria-label="What would run" tabIndex={0}>
      <p>{trustHeading(request)}</p>
      <dl>
        {request.parts.map(({ title, lines }) => (
          <div key={title}>
            <dt>{title}</dt>
            {lines.map((line) => (
              <dd key={line} className="mono">
                {line}
              </dd>
            ))}
          </div>
        ))}
      </dl>
      <p>{request.cautions.join(' ')}</p>
    </section>
  );
}

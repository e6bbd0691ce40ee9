import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../core/run.ts';
import { PATTERNS, PHASES } from '../../core/taxonomy.ts';
import { useField } from '../data/store.ts';
import { phaseTone } from '../parts/badges.tsx';
import type { RunProps } from './run-props.ts';
import './findings.css';

export function Findings({ run, playhead, onShow }: RunProps & { onShow: (finding: Finding) => void }): ReactNode {
  const current = useField(playhead, 'step')?.number;
  const all = [...run.findings, ...run.notes];
  if (all.length === 0 && (run.outcome === 'passed' || run.outcome === 'invalid')) return null;
  // One is always explained, so that the steps below stay where they are.
  const explained = all.find(({ step }) => step === current) ?? all[0];
  return (
    <section aria-label="Findings">
      <h2>Findings</h2>
      {all.length === 0 && <p className="nothing">No detector found a slip in this run.</p>}
      <ul>
        {all.map((finding, index) => {
          const { name, phase, definition, guard } = PATTERNS[finding.pattern];
          const handled = index >= run.findings.length;
          return (
            <li key={index} className="finding" data-tone={handled ? 'muted' : phaseTone(finding.pattern)}>
              <button onClick={() => onShow(finding)}>
                <span className="line">
                  <Flag className="toned" />
                  <strong className="toned">{name}</strong>
                  {index === 0 && run.primary && <span className="tag">primary</span>}
                  {handled && (
                    <span className="tag" title="The agent's tools caught this slip and reported it.">
                      handled
                    </span>
                  )}
                  <span className="push link">Step {finding.step}</span>
                </span>
                <span>{finding.message}</span>
              </button>
              <details open={finding === explained}>
                <summary>{PHASES[phase].name} phase</summary>
                <p>{definition}</p>
                <p>
                  <strong>{handled ? 'Guard' : 'Missing guard'}:</strong> {guard}
                </p>
              </details>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

import type { ReactNode } from 'react';
import { describeAction } from '../../core/actions.ts';
import { describeFault } from '../../core/faults.ts';
import { describeMinimization, type MinimizeReport } from '../../core/minimize/report.ts';
import type { Run } from '../../core/run.ts';
import { runLink } from '../route.ts';
import { NextSteps, Sentences } from './report-parts.tsx';

export function MinimizeView({ report, run }: { report: MinimizeReport; run: Run | undefined }): ReactNode {
  const { id, kept, faults, next } = report;
  return (
    <>
      {id && (
        <p>
          It is stored as <a href={runLink(id)}>run {id}</a>.
        </p>
      )}
      {kept.length > 0 && (
        <table className="investigation-table" aria-label="Actions that stay">
          <thead>
            <tr>
              <th className="investigation-number">Was</th>
              <th>Action</th>
            </tr>
          </thead>
          <tbody>
            {kept.map((action) => (
              <tr key={action.number}>
                <td className="investigation-number muted">{action.number}</td>
                <td>
                  <span className="line">
                    {describeAction(action)}
                    {action.about && (
                      <span className="tag" data-tone="warn">
                        the failure is about this
                      </span>
                    )}
                  </span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Sentences title="Faults that stay" texts={faults.after.map(describeFault)} />
      <Sentences title="What it shows" texts={describeMinimization(report)} />
      <NextSteps steps={[next]} run={run} />
    </>
  );
}

import type { ReactNode } from 'react';
import { describeTally } from '../../core/rates.ts';
import type { Run } from '../../core/run.ts';
import { HELD_STILL, type TriageReport } from '../../core/triage/report.ts';
import { withCode } from '../parts/notice.tsx';
import { campaignLink } from '../route.ts';
import { NextSteps, RateCells, Sentences } from './report-parts.tsx';

export function TriageView({ report, run }: { report: TriageReport; run: Run | undefined }): ReactNode {
  const { modes, reasons, doubts, next, seed, interrupted } = report;
  return (
    <>
      <p className="muted">
        Every replay had seed {seed}.{interrupted && ' It was stopped, so this rests on the runs that had ended.'}
      </p>
      <table className="investigation-table" aria-label="Modes">
        <thead>
          <tr>
            <th>Mode</th>
            <th>Holds</th>
            <th>Passed</th>
            <th colSpan={2}>Came back, with its 95% interval</th>
          </tr>
        </thead>
        <tbody>
          {modes.map(({ mode, campaign, skipped, valid, passed, reproduced }) => (
            <tr key={mode}>
              <td>{campaign ? <a href={campaignLink(campaign)}>{mode}</a> : mode}</td>
              <td className="investigation-count">{HELD_STILL[mode]}</td>
              {valid === 0 ? (
                <td colSpan={3} className="muted">
                  {withCode(skipped ?? 'No run was valid.')}
                </td>
              ) : (
                <>
                  <td className="investigation-count">{describeTally({ count: passed, of: valid })}</td>
                  <RateCells tally={{ count: reproduced, of: valid }} />
                </>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      <Sentences title="Why" texts={reasons} />
      <Sentences title="What this cannot show" texts={doubts} />
      <NextSteps steps={[next]} run={run} />
    </>
  );
}

import type { ReactNode } from 'react';
import { describeFault, formatFault } from '../../core/faults.ts';
import type { Run } from '../../core/run.ts';
import { STRESS_VERDICTS, type FaultResult, type StressReport } from '../../core/stress/report.ts';
import { isHarmful } from '../../core/stress/verdict.ts';
import {
  describeBaseline,
  describeResult,
  stressNextSteps,
  stressNotes,
  VERDICT_NAMES,
} from '../../core/stress/wording.ts';
import { campaignLink } from '../route.ts';
import { DialogButton, NextSteps, presetOf, Sentences } from './report-parts.tsx';

export function StressView({ report, run }: { report: StressReport; run: Run | undefined }): ReactNode {
  const { baseline, results, leftOut, ended, mode } = report;
  const shown = ended === 'always-fails' || ended === 'invalid' ? [] : results;
  const groups = STRESS_VERDICTS.map((verdict) => ({
    verdict,
    rows: shown.filter((each) => each.verdict === verdict),
  }));
  const kindsLeftOut = (why: string): string[] => leftOut.flatMap((each) => (each.why === why ? each.kind : []));
  return (
    <>
      <p>
        <a href={campaignLink(baseline.campaign)}>With no fault added</a>, in {mode} mode: {describeBaseline(report)}.
      </p>
      <NextSteps steps={stressNextSteps(report)} run={run} />
      {shown.length > 0 && (
        <table className="investigation-table" aria-label="Faults">
          {groups
            .filter(({ rows }) => rows.length > 0)
            .map(({ verdict, rows }) => (
              <tbody key={verdict}>
                <tr>
                  <th colSpan={4} scope="rowgroup" className={isHarmful(verdict) ? 'toned' : undefined} data-tone="bad">
                    {VERDICT_NAMES[verdict]}
                  </th>
                </tr>
                {rows.map((result) => (
                  <Row key={formatFault(result.fault)} result={result} run={run} />
                ))}
              </tbody>
            ))}
        </table>
      )}
      <Sentences
        title="Left out"
        texts={[...new Set(leftOut.map(({ why }) => why))].map((why) => `${kindsLeftOut(why).join(', ')}: ${why}.`)}
      />
      <Sentences title="Notes" texts={stressNotes(report)} />
    </>
  );
}

function Row({ result, run }: { result: FaultResult; run: Run | undefined }): ReactNode {
  const { fault, verdict, tried, confirmed, command } = result;
  const { count, detail } = describeResult(result);
  const [name, seen, preset] = [formatFault(fault), confirmed ?? tried, presetOf(command)];
  return (
    <tr>
      <td className="mono" title={describeFault(fault)}>
        {seen ? <a href={campaignLink(seen.campaign)}>{name}</a> : name}
      </td>
      <td className="investigation-count">{count}</td>
      <td className="muted">{detail}</td>
      <td className="investigation-number">
        {run && preset && isHarmful(verdict) && (
          <DialogButton run={run} preset={preset} label={`Check a fix under ${name}`}>
            Check a fix
          </DialogButton>
        )}
      </td>
    </tr>
  );
}

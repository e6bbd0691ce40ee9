import { useCallback, type ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import type { Accuracy, Score } from '../../core/labels/accuracy.ts';
import type { Agreement } from '../../core/labels/agreement.ts';
import type { Codebook } from '../../core/labels/codebook.ts';
import { formatCoefficient, formatShare } from '../../core/labels/wording.ts';
import { useLoad } from '../data/use-load.ts';
import { useTopic } from '../data/use-topic.ts';
import { useWorkspace } from '../data/workspace.ts';
import { go } from '../route.ts';
import { CodeBadge } from './code-badge.tsx';
import { ConfusionMatrix } from './confusion-matrix.tsx';
import { Frame } from './frame.tsx';
import { labellingLink } from './links.ts';
import { StudySelect } from './study-select.tsx';
import { useLabels } from './use-labels.ts';
import './agreement-page.css';

export function AgreementPage({ study }: { study?: string }): ReactNode {
  const { source } = useWorkspace();
  const load = useCallback(() => source.call('labelAgreement', { study }), [source, study]);
  const { value, error } = useLoad(load, useTopic('labels'));
  return (
    <Frame labels={useLabels()} tab="Agreement">
      {({ ledger: { codebook, studies } }) => (
        <>
          <header className="line">
            <h1>Agreement</h1>
            <StudySelect studies={studies} value={study} onChange={(name) => go(labellingLink('agreement', name))} />
            {value && (
              <span className="muted">
                {counted(value.items, 'run')}, {counted(value.annotators.length, 'annotator')},{' '}
                {counted(value.ratings, 'rating')}
              </span>
            )}
          </header>
          {error && <p className="problem">{error}</p>}
          {value && <People agreement={value} codebook={codebook} />}
          {value && <Detectors accuracy={value.detectors} codebook={codebook} />}
        </>
      )}
    </Frame>
  );
}

function People({ agreement, codebook }: { agreement: Agreement; codebook: Codebook }): ReactNode {
  const { fleiss, fleissOver, krippendorff, observed, compared, cohen, confusion, notes } = agreement;
  const figures = [
    [
      'Fleiss’ κ',
      formatCoefficient(fleiss),
      `${counted(fleissOver.items, 'run')} with ${fleissOver.raters} raters each`,
    ],
    ['Krippendorff’s α', formatCoefficient(krippendorff), `${counted(compared, 'run')} with two raters or more`],
    ['Pairs of raters who agree', formatShare(observed), 'with no allowance for chance'],
  ];
  const explained = (
    <ul className="agreement-notes muted" aria-label="Notes">
      {compared > 0 && <li>κ and α are of primary labels: 1 is full agreement, and 0 is what chance would give.</li>}
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
  if (compared === 0) return explained;
  return (
    <>
      <div className="agreement-figures">
        {figures.map(([name, figure, basis]) => (
          <div key={name} role="group" aria-label={name}>
            <p>{name}</p>
            <strong>{figure}</strong>
            <p className="muted">{basis}</p>
          </div>
        ))}
      </div>
      {explained}
      <div className="agreement-columns">
        <section>
          <h2>Each two annotators</h2>
          <table className="labelling-table" aria-label="Pairs of annotators">
            <thead>
              <tr>
                <th>Annotators</th>
                <th className="number">Agree on</th>
                <th className="number">Cohen’s κ</th>
              </tr>
            </thead>
            <tbody>
              {cohen.map(({ annotators, items, agreed, kappa }) => (
                <tr key={JSON.stringify(annotators)}>
                  <td>{annotators.join(' and ')}</td>
                  <td className="number">
                    {agreed} of {items}
                  </td>
                  <td className="number">{formatCoefficient(kappa)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
        <section>
          <h2>How often two raters gave one run these labels</h2>
          <ConfusionMatrix label="Confusion between raters" codebook={codebook} confusion={confusion} />
        </section>
      </div>
    </>
  );
}

function Detectors({ accuracy, codebook }: { accuracy: Accuracy; codebook: Codebook }): ReactNode {
  if (accuracy.runs === 0) return <p className="muted">No run is settled yet, so the detectors cannot be scored.</p>;
  const cells = ({ precision, recall, correct, found, settled }: Score): ReactNode => (
    <>
      <td className="number">
        {formatShare(precision)}{' '}
        <span className="muted">
          ({correct} of {found})
        </span>
      </td>
      <td className="number">
        {formatShare(recall)}{' '}
        <span className="muted">
          ({correct} of {settled})
        </span>
      </td>
    </>
  );
  return (
    <div className="agreement-columns">
      <section>
        <h2>The detectors on {counted(accuracy.runs, 'settled run')}</h2>
        <table className="labelling-table" aria-label="Detectors">
          <thead>
            <tr>
              <th>Primary pattern</th>
              <th className="number">Precision</th>
              <th className="number">Recall</th>
            </tr>
          </thead>
          <tbody>
            {accuracy.patterns.map((score) => (
              <tr key={score.pattern}>
                <td>
                  <CodeBadge codebook={codebook} id={score.pattern} />
                </td>
                {cells(score)}
              </tr>
            ))}
            <tr>
              <td>All patterns</td>
              {cells(accuracy)}
            </tr>
          </tbody>
        </table>
      </section>
      <section>
        <h2>Settled labels (rows) and the detectors’ (columns)</h2>
        <ConfusionMatrix label="Confusion with the detectors" codebook={codebook} confusion={accuracy.confusion} />
      </section>
    </div>
  );
}

import type { ReactNode } from 'react';
import { INVESTIGATION_NAMES, type Investigation } from '../../core/investigation.ts';
import { minimizeHeadline } from '../../core/minimize/report.ts';
import { stressHeadline } from '../../core/stress/wording.ts';
import { triageHeadline } from '../../core/triage/report.ts';
import { formatDate } from '../parts/wording.ts';
import { investigationLink } from './links.ts';
import './investigating.css';

export function headlineOf(investigation: Investigation): string {
  const { kind, report, ended, progress, problem } = investigation;
  if (!report) return ended ? (problem ?? 'It has no report.') : `${progress.doing}…`;
  switch (kind) {
    case 'triage':
      return triageHeadline(report);
    case 'stress':
      return stressHeadline(report);
    case 'minimize':
      return minimizeHeadline(report);
  }
}

export function InvestigationList({ title, items }: { title: string; items: Investigation[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <section className="investigation-list" aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {items.map((each) => (
          <li key={each.id}>
            <a href={investigationLink(each.id)} title={headlineOf(each)}>
              <span className="link">{INVESTIGATION_NAMES[each.kind]}</span>
              <span className="clip">{headlineOf(each)}</span>
              <span className="muted">{formatDate(each.createdAt)}</span>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

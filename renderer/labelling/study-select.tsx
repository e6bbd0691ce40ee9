import type { ReactNode } from 'react';
import { findStudy, type Study } from '../../core/labels/study.ts';

interface Props {
  studies: Study[];
  /** Undefined for the whole lab. */
  value: string | undefined;
  onChange: (study: string | undefined) => void;
}

export function StudySelect({ studies, value = '', onChange }: Props): ReactNode {
  return (
    <select
      className="control study-select"
      aria-label="Study"
      value={findStudy(studies, value)?.name ?? ''}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">The whole lab</option>
      {studies.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

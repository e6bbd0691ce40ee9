export const LABELLING_LINK = '#/labelling';

export type View = 'desk' | 'adjudication' | 'agreement' | 'codebook' | 'history' | 'files';

export function labellingLink(view: View, study?: string): string {
  return `${LABELLING_LINK}/${view}${study === undefined ? '' : `?${new URLSearchParams({ study })}`}`;
}

import type { RedactionReport } from '../../../core/redaction.ts';
import type { Lab } from '../../../recorder/store/lab.ts';
import type { Rewriter } from '../../secrets/rewriter.ts';
import type { Secret } from '../../secrets/secret.ts';

/** What the parts of one export share. */
export interface Staging {
  from: Lab;
  to: Lab;
  secrets: readonly Secret[];
  /** For data: secrets, home folders, and every cookie and auth header. */
  redactor: Rewriter;
  /** For programs and pages, where what looks like a header is code. */
  codeRedactor: Rewriter;
  /** Secrets alone. */
  finder: Rewriter;
  /** These are added to. `pixels` is null where they are left out. */
  report: Pick<RedactionReport, 'pixels' | 'leftOut' | 'warnings'>;
  /** For files that are not part of the export. */
  scratch: string;
  signal: AbortSignal;
}

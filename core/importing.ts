import { counted } from './counted.ts';

/** What came of one file, or of one folder that is a recording. */
export interface ImportedFile {
  /** As the user would name it. */
  name: string;
  /** Such as `a Playwright trace`. Absent where it was not recognised. */
  what?: string;
  runs: string[];
  campaigns: string[];
  /** The run that it is about, where the others are only minimised from that. */
  about?: string;
  /** The lab had it already. */
  again: boolean;
  notes: string[];
  /** Why nothing of it was imported. */
  problem?: string;
}

export interface ImportReport {
  /** How many there are to import. */
  total: number;
  /** Those that are done with. */
  files: ImportedFile[];
  /** JSON files in a folder that are of no format that can be imported. */
  passedOver: string[];
}

const NAMED = 3;

export function describeImport({ files, total }: ImportReport): string {
  const count = (again: boolean): number =>
    new Set(files.flatMap((file) => (file.again === again ? file.runs : []))).size;
  const refused = files.filter(({ problem }) => problem !== undefined).length;
  const parts = [
    count(false) > 0 ? `Imported ${counted(count(false), 'run')}` : 'Imported nothing new',
    count(true) > 0 && `the lab had ${counted(count(true), 'run')} already`,
    refused > 0 && `${counted(refused, 'file')} could not be imported`,
    files.length < total && `stopped with ${total - files.length} to go`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

export function describePassedOver({ passedOver }: ImportReport): string | undefined {
  const more = passedOver.length > NAMED ? ` and ${passedOver.length - NAMED} more` : '';
  return passedOver.length > 0
    ? `Passed over, as no recording: ${passedOver.slice(0, NAMED).join(', ')}${more}.`
    : undefined;
}

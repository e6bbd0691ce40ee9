import { Option } from 'commander';
import { parseFault, type Fault } from '../core/faults.ts';

export interface FaultFlags {
  fault?: Fault[];
  /** False after `--no-faults`. */
  faults?: boolean;
}

export const faultOptions = (): Option[] => [
  new Option(
    '--fault <fault>',
    'make something go wrong, such as slow-response:2s,url=/api/ or dialog,step=2 (repeatable; see `faillab faults`)',
  ).argParser((written, earlier: Fault[] = []) => [...earlier, parseFault(written)]),
  new Option('--no-faults', 'leave out the faults of the task, or of the run that is replayed'),
];

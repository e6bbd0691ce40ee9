import { formatFault, type Fault } from '../faults.ts';
import type { Mode } from '../run.ts';
import type { Task } from '../task.ts';
import { FAULT_KINDS, PLACES, type Place } from './catalogue.ts';

export function placeOf(task: Task): Place {
  if (task.surface === 'web') return 'web';
  if (task.surface === 'desktop') return task.start.display === 'host' ? 'host' : 'desktop';
  return task.start.wda ? 'ios' : task.start.device ? 'android' : 'phone';
}

const NO_MODEL = 'an actions replay has no model';

/** Why a run of this task cannot have the fault, if it cannot. */
export function whyRefused(fault: Fault, task: Task, mode: Mode): string | undefined {
  const place = placeOf(task);
  const { acts, refused } = FAULT_KINDS[fault.kind];
  if (acts === 'model' && mode === 'actions') return NO_MODEL;
  const movesApp = fault.kind === 'closed-window' || fault.kind === 'stolen-focus';
  if (movesApp && task.surface === 'mobile' && place === 'android' && task.start.app === undefined)
    return "there it touches only the task's own app, and start.app names none";
  return refused[place] ?? (fault.url && FAULT_KINDS['slow-response'].refused[place]);
}

/** The same, as a whole message. */
export function refusalOf(fault: Fault, task: Task, mode: Mode): string | undefined {
  const why = whyRefused(fault, task, mode);
  const name = `The fault ${formatFault(fault)}`;
  if (why === NO_MODEL) return `${name} cannot be had: ${why}. Use --mode cassette or --mode live.`;
  return why && `${name} cannot be had on ${PLACES[placeOf(task)]}: ${why}. \`faillab faults\` lists those that can.`;
}

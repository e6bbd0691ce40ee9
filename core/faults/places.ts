import { formatFault, type Fault } from '../faults.ts';
import type { Mode } from '../run.ts';
import type { Task } from '../task.ts';
import { FAULT_KINDS, PLACES, type Place } from './catalogue.ts';

export function placeOf(task: Task): Place {
  if (task.surface === 'web') return 'web';
  if (task.surface === 'desktop') return task.start.display === 'host' ? 'host' : 'desktop';
  return task.start.wda ? 'ios' : task.start.device ? 'android' : 'phone';
}

/** Why a run of this task cannot have the fault, if it cannot. */
export function refusalOf(fault: Fault, task: Task, mode: Mode): string | undefined {
  const place = placeOf(task);
  const { acts, refused } = FAULT_KINDS[fault.kind];
  const name = `The fault ${formatFault(fault)}`;
  if (acts === 'model' && mode === 'actions')
    return `${name} needs a model, and an actions replay has none. Use --mode cassette or --mode live.`;
  const why = refused[place] ?? (fault.url && FAULT_KINDS['slow-response'].refused[place]);
  if (why) return `${name} cannot be had on ${PLACES[place]}: ${why}. \`faillab faults\` lists those that can.`;
  const movesApp = fault.kind === 'closed-window' || fault.kind === 'stolen-focus';
  if (movesApp && task.surface === 'mobile' && place === 'android' && task.start.app === undefined)
    return `${name} touches only the task's own app on a real device. Name it in start.app.`;
  return undefined;
}

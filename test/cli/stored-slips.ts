// Runs written through the store with no browser, for the commands that only read recordings.
import type { Manifest } from '../../core/run.ts';
import type { Lab } from '../../recorder/store/lab.ts';
import { BuiltRun, button, call, DONE } from '../diagnosis/built-run.ts';
import { beginRun, endRun } from '../server/stored-runs.ts';

export function storeBuilt(lab: Lab, built: BuiltRun, passed: boolean, settings: Partial<Manifest> = {}) {
  const recording = built.end({ passed });
  const writer = beginRun(lab, 'send', settings);
  const events = recording.events.map(({ id: _, ...event }, at) => {
    const whole = recording.events[at];
    if (whole.type === 'snapshot') return { ...event, tree: writer.put(JSON.stringify(recording.tree(whole))) };
    if (whole.type === 'model.request')
      return { ...event, prompt: writer.put(JSON.stringify(recording.prompt(whole))) };
    return event;
  });
  return endRun(lab, writer, events);
}

/** The click on Send lands on a banner. */
export function storeMiss(lab: Lab, page = '[7] button "Send"\n[8] button "Cookie banner"') {
  const banner = button('Cookie banner', 90, 90);
  const built = new BuiltRun([button('Send', 100, 100), banner]).ask(page, call('click', { index: 7 }));
  return storeBuilt(lab, built.click(banner).tell('Clicked.').ask(page, DONE), false);
}

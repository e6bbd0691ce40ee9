import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FORMAT_VERSION, type Manifest } from '../../core/run.ts';
import { thisProcess } from '../../recorder/process/owner.ts';
import { InvestigationStore } from '../../recorder/store/investigations.ts';
import { newId, type Lab } from '../../recorder/store/lab.ts';
import { storeBuilt, storeMiss } from '../cli/stored-slips.ts';
import { BuiltRun, button as element, call, DONE } from '../diagnosis/built-run.ts';
import { judged, servedLab, storeRun } from '../server/stored-runs.ts';
import { expectAccessible, textOf, useBrowser } from './app-page.ts';
import { button, region } from './record/journey.ts';

const open = useBrowser();

function storePass(lab: Lab, settings: Partial<Manifest> = {}) {
  const [send, page] = [element('Send', 100, 100), '[7] button "Send"'];
  const built = new BuiltRun([send]).ask(page, call('click', { index: 7 })).click(send);
  return storeBuilt(lab, built.tell('Clicked.').ask(page, DONE), true, settings);
}

function storeReplays(lab: Lab, source: string, runs: string[], day: number) {
  const rest = { tasks: ['send'], owner: thisProcess(), ended: true };
  const id = newId();
  const createdAt = `2026-03-0${day}T09:00:00.000Z`;
  lab.saveCampaign({ format: FORMAT_VERSION, id, createdAt, source, runs, ...rest, mode: 'cassette' });
  return id;
}

test('a campaign shows where each failure parts, and a check leads to its report and to the two rates', async () => {
  const { lab, url } = await servedLab();
  const source = storeMiss(lab);
  const before = storeReplays(lab, source, [storeMiss(lab), storePass(lab), storeMiss(lab)], 1);
  const fixed = { agent: { command: ['fixed'], cwd: '.' } };
  const after = storeReplays(lab, source, [storePass(lab, fixed), storePass(lab, fixed)], 2);

  const page = await open(`${url}#/campaigns/${before}`);
  const groups = region(page, 'Failures by signature');
  await textOf(groups).toMatch(
    /2 of 3 \(67%\).*Target Grounding Error.*as recorded.*They part at step 1: the screens differ.*Run 1, failed\s+button 'Cookie banner'\s+Run 2, passed/s,
  );
  expect(await region(page, 'Check').count()).toBe(0);
  await groups.getByRole('link', { name: 'Side by side' }).click();
  await textOf(region(page, 'What differs')).toContain("button 'Cookie banner'");

  await page.goto(`${url}#/campaigns/${after}`);
  await textOf(region(page, 'Check')).toContain(
    'Fixed: 2 of 2 passed, and the failure came back in 0 of 2 (up to 66%)',
  );
  await textOf(region(page, 'Rate')).toMatch(/up to 66%\s+0 of 2 reproduced/);
  const [report] = await Promise.all([page.waitForEvent('download'), button(page, 'JUnit report').click()]);
  expect(fs.readFileSync(await report.path(), 'utf8')).toContain('tests="2" failures="0"');
  await page.getByRole('link', { name: 'Compare with before' }).click();
  await textOf(region(page, 'Reproduction rates')).toMatch(
    /67%.*up to 66%.*-67.*p = 0\.4.*7 more runs of A, and 8 of B/s,
  );
  await expectAccessible(page);

  const alone = storeReplays(lab, storeMiss(lab), [storePass(lab, fixed)], 3);
  await page.getByRole('combobox', { name: 'Campaign B' }).selectOption(alone);
  await textOf(page.getByRole('note')).toContain('Their source runs differ');
  await region(page, 'Campaign B').getByRole('link', { name: 'Open' }).click();
  await textOf(region(page, 'Check')).toContain('No earlier replay in this lab shows the failure coming back');
});

test('an investigation that another process makes is followed, until that process is found to be gone', async () => {
  const { lab, url } = await servedLab();
  const source = storeRun(lab, 'send', judged(false));
  const store = new InvestigationStore(lab.folder);
  const save = (doing: string, owner = thisProcess()) =>
    store.save({
      ...{ format: FORMAT_VERSION, id: 'elsewhere', kind: 'stress', createdAt: new Date().toISOString(), source },
      ...{ owner, campaigns: [], progress: { doing, done: 3, total: 40 }, ended: false },
    });
  save('Trying <b>dialog</b>');
  const page = await open(`${url}#/investigations/elsewhere`);
  await textOf(page.getByRole('main')).toMatch(
    /started outside this app.*Trying <b>dialog<\/b>…\s+3 runs ended, of 40/s,
  );
  save('Trying scale:2');
  await textOf(page.getByRole('status', { name: 'Conclusion' })).toBe('Trying scale:2…');
  save('Trying scale:2', { ...thisProcess(), pid: 2 ** 30 });
  await textOf(page.getByRole('alert')).toContain('The lab was killed before it was done.');
  await page.goto(`${url}#/investigations/absent`);
  await textOf(page.getByRole('main')).toContain('There is no investigation "absent"');
});

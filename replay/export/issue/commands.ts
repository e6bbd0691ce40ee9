import { usualMode } from '../../plan.ts';
import type { StagedExport } from '../format.ts';
import { hasRecordedSite } from '../recorded-site.ts';
import { codeBlock, section } from './markdown.ts';

/** Shells quote in different ways, so a command holds only words that need no quotes in any, and are no option. */
function word(text: string, otherwise: string): string {
  return /^\w[\w.-]{0,99}$/.test(text) ? text : otherwise;
}

export function bundleName(issueFile: string): string {
  return word(issueFile.replace(/(\.[^.]*)?$/, '.zip'), 'run.zip');
}

export function replaySection({ run, minimized, variables, lab }: StagedExport, bundle: string): string[] {
  const id = word(run.id, 'RUN');
  const opening = [`faillab import ${bundle}`];
  if (run.outcome === 'invalid' || run.converted)
    return section('Open it', [
      'It can be played and labelled from the attached bundle.',
      codeBlock([...opening, 'faillab app'], 'sh'),
    ]);
  const secrets = variables.slice(0, 20).map((name) => `\`${word(name, 'FAILLAB_SECRET_NAME')}\``);
  const shortest = (minimized ?? run).id;
  const offline = hasRecordedSite(lab, shortest);
  const replay = `faillab replay ${word(shortest, 'RUN')} --mode actions${offline ? ' --network recorded' : ''} --trust`;
  const withAgent = usualMode(run) === 'cassette';
  return section('Replay it', [
    'With Failure Lab and the attached bundle. No API key is needed. Without `--trust`, a replay shows what it would run, and stops.',
    secrets.length > 0 && `The secrets were taken out, so first set ${secrets.join(', ')}.`,
    codeBlock([...opening, replay], 'sh'),
    offline && 'That answers the page from the recorded traffic, so the site is not needed and gets no request.',
    withAgent &&
      'To run your own checkout of the agent on the recorded model replies, and exit 1 for as long as the failure comes back:',
    withAgent && codeBlock([`faillab replay ${id} --check --trust -- YOUR_AGENT_COMMAND`], 'sh'),
    withAgent &&
      hasRecordedSite(lab, run.id) &&
      lab.manifest(run.id)?.network !== 'recorded' &&
      'That opens the real site. If you cannot reach it, put `--network recorded` before `--trust`; a fix may then make a request that has no recorded answer.',
  ]);
}

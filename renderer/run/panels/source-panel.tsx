import { useCallback, type ReactNode } from 'react';
import type { Place } from '../../../core/defects.ts';
import { messageOf } from '../../../core/errors.ts';
import type { Run } from '../../../core/run.ts';
import { frameLines, noneExplains, summaryOf, type FoundDefect, type SourceCheck } from '../../../core/source-check.ts';
import { PATTERNS } from '../../../core/taxonomy.ts';
import { visible } from '../../../core/visible.ts';
import { Store, useField } from '../../data/store.ts';
import { useLoad } from '../../data/use-load.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { Blank, Notice, withCode } from '../../parts/notice.tsx';
import { PathInput } from '../../parts/path-chooser.tsx';
import './source-panel.css';

interface Checking {
  typed?: string;
  busy?: boolean;
  check?: SourceCheck;
  error?: string;
}

/** By run, so that a check outlasts a look at another panel. */
const checks = new Store<Record<string, Checking | undefined>>({});

export function SourcePanel({ run }: { run: Run }): ReactNode {
  const { source } = useWorkspace();
  const { typed, busy, check, error } = useField(checks, run.id) ?? {};
  const usual = useLoad(useCallback(() => source.call('agentFolder', { run: run.id }), [source, run.id]));
  const path = typed ?? usual.value ?? '';
  const change = (next: Checking): void => checks.update({ [run.id]: { ...checks.value[run.id], ...next } });
  const start = (): void => {
    change({ busy: true, error: undefined });
    source.call('checkSource', { run: run.id, path }).then(
      (found) => change({ busy: false, check: found }),
      (failure: unknown) => change({ busy: false, check: undefined, error: messageOf(failure) }),
    );
  };
  return (
    <div className="source-panel">
      <form
        className="panel-summary line"
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy) start();
        }}
      >
        <PathInput
          control={{ 'aria-label': "The agent's source" }}
          title="Choose the agent's source"
          kind="folder"
          placeholder="The folder of the agent's source"
          value={path}
          onChange={(value) => change({ typed: value })}
        />
        <button type="submit" className="control primary" disabled={!path.trim()} aria-disabled={busy}>
          {busy ? 'Checking…' : 'Check'}
        </button>
      </form>
      {error && <Notice tone="bad">{error}</Notice>}
      {check && <Defects check={check} />}
      {!check && !error && (
        <Blank title="Look for the missing guard in the agent's source">
          {run.origin && 'This run was imported, so name your own checkout of its agent. '}
          The code is read, and never run.
        </Blank>
      )}
    </div>
  );
}

function Defects({ check }: { check: SourceCheck }): ReactNode {
  const { defects, run, skipped, warnings } = check;
  const linked = run?.explaining ?? 0;
  const list = (title: string, some: FoundDefect[], open: boolean): ReactNode =>
    some.length > 0 && (
      <section aria-label={title}>
        <h3>{title}</h3>
        {some.map((defect, index) => (
          <DefectFold key={defect.fingerprint} defect={defect} open={open && index === 0} />
        ))}
      </section>
    );
  return (
    <>
      {list('Can explain this run', defects.slice(0, linked), true)}
      {run && linked === 0 && defects.length > 0 && <Notice tone="muted">{noneExplains(run)}</Notice>}
      {list('Not linked to this run', defects.slice(linked), false)}
      <div className="panel-body muted" role="status">
        <span>{summaryOf(check)}</span>
        {[...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}.`), ...warnings].map((text, index) => (
          <span key={index}>{withCode(visible(text))}</span>
        ))}
      </div>
    </>
  );
}

function DefectFold({ defect, open }: { defect: FoundDefect; open: boolean }): ReactNode {
  const { pattern, rule, message, contract, missingGuard, because = [], also, related } = defect;
  const where = ({ file, line }: Place): string => visible(`${file}:${line}`);
  const facts = Object.entries({
    Why: because.join(' '),
    'Must hold': contract,
    Guard: missingGuard,
    'Also at': also.map(where).join(', '),
    See: related.map(where).join(', '),
  }).filter(([, text]) => text);
  return (
    <details className="fold" open={open}>
      <summary>
        <strong className="mono">{where(defect)}</strong>
        {PATTERNS[pattern].name} <span className="muted mono">{rule}</span>
      </summary>
      <div className="source-defect">
        <span>{withCode(visible(message))}</span>
        <div className="source-frame mono">
          {frameLines(defect).map(({ number, parts }) => {
            const [before, marked, after] = parts.map((part) => visible(part.replaceAll('\t', '    ')));
            return (
              <div key={number}>
                <span className="muted">{number}</span>
                <span>
                  {before}
                  {marked && <mark>{marked}</mark>}
                  {after}
                </span>
              </div>
            );
          })}
        </div>
        <dl className="facts">
          {facts.flatMap(([name, text]) => [
            <dt key={name} className="muted">
              {name}
            </dt>,
            <dd key={`${name} is`}>{withCode(text)}</dd>,
          ])}
        </dl>
      </div>
    </details>
  );
}

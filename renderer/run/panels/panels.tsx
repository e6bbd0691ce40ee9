import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { useField } from '../../data/store.ts';
import { useView } from '../../data/workspace.ts';
import { Tabs } from '../../parts/tabs.tsx';
import type { PanelProps, RunProps } from '../run-props.ts';
import { consoleLines, LogPanel, outputLines } from './log-panel.tsx';
import { OraclePanel } from './oracle-panel.tsx';
import { PromptPanel } from './prompt-panel.tsx';
import { RunPanel } from './run-panel.tsx';
import { StepPanel } from './step-panel.tsx';
import './panels.css';

interface Panel {
  id: string;
  title: string;
  /** `run`: the same at every step. `either`: the reader chooses between the step and the whole run. */
  scope: 'step' | 'run' | 'either';
  count?(props: PanelProps): number;
  render(props: PanelProps): ReactNode;
}

export const PANELS: [Panel, ...Panel[]] = [
  { id: 'step', title: 'Step', scope: 'step', render: (props) => <StepPanel {...props} /> },
  { id: 'prompt', title: 'Prompt', scope: 'step', render: (props) => <PromptPanel {...props} /> },
  {
    id: 'console',
    title: 'Console',
    scope: 'either',
    count: ({ step, events }) => consoleLines(step?.events ?? events).length,
    render: (props) => <LogPanel {...props} linesOf={consoleLines} what="console messages or failed requests" />,
  },
  {
    id: 'output',
    title: 'Output',
    scope: 'either',
    count: ({ step, events }) => outputLines(step?.events ?? events).length,
    render: (props) => <LogPanel {...props} linesOf={outputLines} what="output from the agent" />,
  },
  { id: 'oracle', title: 'Oracle', scope: 'run', render: ({ run }) => <OraclePanel run={run} /> },
  { id: 'run', title: 'Run', scope: 'run', render: ({ run }) => <RunPanel run={run} /> },
];

export function Panels(props: RunProps): ReactNode {
  const [chosen, setChosen] = useView('panel');
  const [wholeRun, setWholeRun] = useView('wholeRun');
  const [height, setHeight] = useView('panelHeight');
  const current = useField(props.playhead, 'step');
  const panels = PANELS.filter(({ scope }) => current !== undefined || scope !== 'step');
  const panel = panels.find(({ id }) => id === chosen) ?? panels.at(current ? 0 : -1) ?? PANELS[0];
  const propsOf = ({ scope }: Panel): PanelProps => {
    return { ...props, step: scope === 'run' || (scope === 'either' && wholeRun) ? undefined : current };
  };
  const tabs = panels.map((each) => ({ id: each.id, title: each.title, count: each.count?.(propsOf(each)) }));
  return (
    <section className="panels" aria-label="Details" style={{ height }}>
      <Divider height={height} onResize={setHeight} />
      <div className="tab-bar line">
        <Tabs label="Details" tabs={tabs} selected={panel.id} onSelect={setChosen} />
        {panel.scope === 'either' && current && (
          <label className="push line picture-option">
            <input type="checkbox" checked={wholeRun} onChange={(event) => setWholeRun(event.target.checked)} />
            Whole run
          </label>
        )}
      </div>
      <div
        key={`${panel.id} ${propsOf(panel).step?.number}`}
        className="panel"
        role="tabpanel"
        aria-label={panel.title}
        tabIndex={0}
        data-scrolls
      >
        {panel.render(propsOf(panel))}
      </div>
    </section>
  );
}

const LEAST_PX = 32;

function Divider({ height, onResize }: { height: number; onResize: (height: number) => void }): ReactNode {
  const bottom = useRef(0);
  const resize = (to: number): void => onResize(Math.round(Math.min(Math.max(to, LEAST_PX), innerHeight * 0.7)));
  const grab = ({ currentTarget, pointerId }: PointerEvent): void => {
    bottom.current = currentTarget.parentElement?.getBoundingClientRect().bottom ?? 0;
    currentTarget.setPointerCapture(pointerId);
  };
  const press = (event: KeyboardEvent): void => {
    const by = { ArrowUp: 24, ArrowDown: -24 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    resize(height + by);
  };
  return (
    <div
      className="divider"
      role="separator"
      aria-label="Height of the details"
      aria-valuenow={height}
      aria-valuemin={LEAST_PX}
      aria-valuemax={Math.round(innerHeight * 0.7)}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={grab}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && resize(bottom.current - event.clientY)
      }
      onKeyDown={press}
    />
  );
}

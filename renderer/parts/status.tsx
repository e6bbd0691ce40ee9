import { Moon, RotateCw, Sun, SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeJob, isUnderWay, placeOf } from '../data/job-list.ts';
import { useField } from '../data/store.ts';
import { appearance, nextTheme } from '../data/theme.ts';
import { bridge, engine } from '../data/window.ts';
import { useWorkspace } from '../data/workspace.ts';
import { usePlace } from '../route.ts';
import { Notice } from './notice.tsx';
import { toastError } from './toast.tsx';

const THEME_ICONS = { system: SunMoon, light: Sun, dark: Moon };

/** Whether the lab is away, by the window's word or by its silence. */
export function useLabAway(): boolean {
  const lost = useField(useWorkspace().index, 'lost');
  return useField(engine, 'state') !== 'up' || lost;
}

export function EngineNotice(): ReactNode {
  const away = useLabAway();
  const [state, why] = [useField(engine, 'state'), useField(engine, 'why')];
  if (!away) return null;
  if (state === 'up')
    return (
      <Notice tone="bad">The lab is not answering, so this may be out of date. Start it with `faillab app`.</Notice>
    );
  return (
    <Notice tone="bad">
      <div className="line">
        <span>
          <strong>The engine has stopped.</strong> What was being recorded is kept as interrupted, and this page may be
          out of date. {why}
        </span>
        <button
          className="control primary"
          disabled={state === 'starting'}
          onClick={() => void bridge?.call('restartEngine').catch(toastError)}
        >
          <RotateCw />
          {state === 'starting' ? 'Restarting…' : 'Restart'}
        </button>
      </div>
    </Notice>
  );
}

/** The way back, from any page, to what is being recorded. */
export function JobsUnderWay(): ReactNode {
  const [job, ...others] = useField(useWorkspace().jobs, 'jobs').filter(isUnderWay);
  const { path } = usePlace();
  if (useLabAway() || !job || (others.length === 0 && placeOf(job) === `#/${path}`)) return null;
  return (
    <a className="page-job line" href={others.length > 0 ? '#/record' : placeOf(job)} title={job.task}>
      <span className="live-dot" />
      {others.length > 0 ? `${others.length + 1} jobs under way` : describeJob(job)}
    </a>
  );
}

export function ThemeButton(): ReactNode {
  const theme = useField(appearance, 'theme');
  const Icon = THEME_ICONS[theme];
  return (
    <button
      className="icon-button"
      aria-label={`Theme: ${theme}`}
      title={`Theme: ${theme}. Click for the next`}
      onClick={nextTheme}
    >
      <Icon />
    </button>
  );
}

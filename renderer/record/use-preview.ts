import { useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import type { Loaded } from '../data/use-load.ts';

const PAUSE_MS = 150;

/** Asks the lab about a form whenever typing pauses, and when the window regains the focus: a file may have been mended. */
export function usePreview<Input, Result>(
  input: Input,
  ask: (input: Input) => Promise<Result>,
): Loaded<Result> & { of?: Input } {
  const [state, setState] = useState<Loaded<Result> & { of?: Input }>({});
  const text = JSON.stringify(input);
  const load = useEffectEvent(async (wanted: () => boolean) => {
    const next = await ask(input).then(
      (value) => ({ value, of: input }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (wanted()) setState(next);
  });
  const pause = useEffectEvent(() => (state.of === undefined ? 0 : PAUSE_MS));
  useEffect(() => {
    let wanted = true;
    const refresh = (): void => void load(() => wanted);
    const timer = setTimeout(refresh, pause());
    addEventListener('focus', refresh);
    return () => {
      wanted = false;
      clearTimeout(timer);
      removeEventListener('focus', refresh);
    };
  }, [text]);
  return state;
}

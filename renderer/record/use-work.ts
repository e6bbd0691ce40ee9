import { useRef, useState } from 'react';
import { messageOf } from '../../core/errors.ts';

interface Work {
  busy: boolean;
  error?: string;
  /** Does nothing while earlier work goes on, so that a double click starts one job. */
  run(this: void, work: () => Promise<unknown>): void;
}

export function useWork(onError?: (error: unknown) => void): Work {
  const [state, setState] = useState<Pick<Work, 'busy' | 'error'>>({ busy: false });
  const working = useRef(false);
  const run: Work['run'] = (work) => {
    if (working.current) return;
    working.current = true;
    setState({ busy: true });
    void work()
      .then(
        () => setState({ busy: false }),
        (error: unknown) => {
          setState({ busy: false, error: messageOf(error) });
          onError?.(error);
        },
      )
      .finally(() => (working.current = false));
  };
  return { ...state, run };
}

import { useEffect, useState } from 'react';
import { messageOf } from '../../core/errors.ts';

/** Neither field is set while it loads. */
export interface Loaded<T> {
  value?: T;
  error?: string;
}

/** `load` must be memoised. A new `revision` loads again, with the old value shown meanwhile. */
export function useLoad<T>(load: () => Promise<T>, revision = 0): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { load?: unknown }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ load, value }),
      (error: unknown) => wanted && setState({ load, error: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [load, revision]);
  return state.load === load ? state : {};
}

import type { HostConsent } from '../../server/work/api.ts';
import { confirm } from '../parts/confirm.tsx';

/** Undefined where the task would take the user's own screen, and they say no. */
export async function askConsent({ hostWarning }: { hostWarning?: string }): Promise<HostConsent | undefined> {
  if (hostWarning === undefined) return {};
  const agreed = await confirm({
    title: 'Run on your own screen?',
    body: hostWarning,
    action: 'Use my screen',
    danger: true,
  });
  return agreed ? { hostAccepted: true } : undefined;
}

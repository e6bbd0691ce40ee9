import type { TrustRequest } from '../../core/trust.ts';
import type { HostConsent } from '../../server/work/api.ts';
import { confirm } from '../parts/confirm.tsx';
import { askTrust } from '../trust/ask-trust.tsx';

interface Questions {
  hostWarning?: string;
  liveWarning?: string;
  trust?: TrustRequest;
}

/**
 * Undefined where an imported run would run, or the task would act on a live site or take the user's own screen,
 * and they say no.
 */
export async function askConsent({ hostWarning, liveWarning, trust }: Questions): Promise<HostConsent | undefined> {
  if (trust && !(await askTrust(trust))) return undefined;
  const live = { title: 'Do it for real?', body: liveWarning, action: 'Run for real', danger: true };
  if (liveWarning && !(await confirm(live))) return undefined;
  const consent = { ...(trust && { trusted: true }), ...(liveWarning && { liveAccepted: true }) };
  if (hostWarning === undefined) return consent;
  const agreed = await confirm({
    title: 'Run on your own screen?',
    body: hostWarning,
    action: 'Use my screen',
    danger: true,
  });
  return agreed ? { ...consent, hostAccepted: true } : undefined;
}

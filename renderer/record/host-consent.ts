import type { TrustRequest } from '../../core/trust.ts';
import type { HostConsent } from '../../server/work/api.ts';
import { confirm } from '../parts/confirm.tsx';
import { askTrust } from '../trust/ask-trust.tsx';

interface Questions {
  hostWarning?: string;
  trust?: TrustRequest;
}

/** Undefined where an imported run would run, or the task would take the user's own screen, and they say no. */
export async function askConsent({ hostWarning, trust }: Questions): Promise<HostConsent | undefined> {
  if (trust && !(await askTrust(trust))) return undefined;
  const consent = trust ? { trusted: true } : {};
  if (hostWarning === undefined) return consent;
  const agreed = await confirm({
    title: 'Run on your own screen?',
    body: hostWarning,
    action: 'Use my screen',
    danger: true,
  });
  return agreed ? { ...consent, hostAccepted: true } : undefined;
}

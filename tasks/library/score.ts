import { isValid } from '../../core/campaign.ts';
import type { Run } from '../../core/run.ts';
import { endedSoundly, taskIdOf, type Variant } from './case.ts';

/** How one case, or its twin, fared. */
export interface Score {
  variant: Variant;
  /** Its valid runs, by how they ended. */
  sound: Run[];
  struck: Run[];
  invalid: Run[];
}

/** Leaves out the variants that have no run. */
export function scoresOf(variants: Variant[], runs: Run[], scripted = true): Score[] {
  return variants.flatMap((variant) => {
    const own = runs.filter(({ task }) => task === taskIdOf(variant));
    const valid = own.filter(isValid);
    const sound = valid.filter((run) => endedSoundly(variant.case, run, scripted));
    const struck = valid.filter((run) => !sound.includes(run));
    return own.length === 0 ? [] : [{ variant, sound, struck, invalid: own.filter((run) => !isValid(run)) }];
  });
}

/** Where the runs are not what the library promises, whatever their labels. */
export function brokenPromise({ variant, sound, struck }: Score): string | undefined {
  if (variant.twin) return struck.length > 0 ? 'the twin did not end soundly' : undefined;
  return !variant.case.race && sound.length > 0 ? 'the defect did not strike' : undefined;
}

export function mislabelled({ variant, struck }: Score): Run[] {
  return variant.twin ? [] : struck.filter(({ primary }) => primary !== variant.case.pattern);
}

export function falseAlarms({ sound }: Score): Run[] {
  return sound.filter(({ findings }) => findings.length > 0);
}

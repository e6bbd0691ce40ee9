/** A text as one snapshot showed it. */
export interface Sighting {
  t: number;
  text: string;
}

/** One way to take a figure as a time. Both are in seconds. */
interface Reading {
  value: number;
  /** The least change that it can show. */
  step: number;
}

const TIMELIKE =
  /\d:\d\d|\d ?(ms|[smh]|(sec|second|min|minute|hour)s?)\b|\b(ago|elapsed|uptime|countdown|timer|time left)\b/i;
const FIGURE = /(\d+):(\d\d)(?::(\d\d))?(?:\.\d+)?|(\d+(?:\.\d+)?) ?(ms\b|m\b|min|h\b|hour)?/gi;
const UNITS: Record<string, number> = { ms: 0.001, m: 60, min: 60, h: 3600, hour: 3600 };
/** A page redraws its clock, and a snapshot is stamped, a little late. */
const LAG_S = 0.15;
const FINEST_STEP_S = 0.25;

export function showsTime(text: string): boolean {
  return /\d/.test(text) && TIMELIKE.test(text);
}

/** Whether a time, seen at first and then at each change, moves up or down as fast as the run's own clock. */
export function keepsTime(sightings: Sighting[]): boolean {
  const readings = sightings.map(({ text }) => readingsIn(text));
  return (readings[0] ?? []).some((_, which) => {
    let [from, kept, broken] = [0, 0, 0];
    for (let at = 1; at < sightings.length; at++) {
      const [start, last, now] = [from, at - 1, at].map((index) => readings[index]?.[which]);
      if (!start || !now || now.value === last?.value) continue;
      // Measured from as far back as possible, since any single tick may come at once.
      const elapsed = ((sightings[at]?.t ?? 0) - (sightings[from]?.t ?? 0)) / 1000;
      if (Math.abs(Math.abs(now.value - start.value) - elapsed) <= now.step + LAG_S) kept++;
      else [from, broken] = [at, broken + 1];
    }
    // A real clock slips now and then: it wraps round, starts late or is reset.
    return kept > 2 * broken;
  });
}

function readingsIn(text: string): Reading[] {
  return [...text.slice(0, 300).matchAll(FIGURE)].flatMap(([, first, second, third, figure, unit]) => {
    if (figure !== undefined) {
      const scale = UNITS[unit?.toLowerCase() ?? ''] ?? 1;
      return { value: Number(figure) * scale, step: Math.max(scale, FINEST_STEP_S) };
    }
    const pair = Number(first) * 60 + Number(second);
    if (third !== undefined) return { value: pair * 60 + Number(third), step: 1 };
    // Minutes and seconds, or hours and minutes.
    return [1, 60].map((step) => ({ value: pair * step, step }));
  });
}

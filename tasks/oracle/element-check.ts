import type { CheckResult, ElementQuery } from '../../core/oracle.ts';
import { describeElement, hasState, type Target } from '../../core/ui.ts';

const STATES = ['checked', 'disabled', 'focused', 'selected', 'expanded'] as const;
const SHOWN_MATCHES = 3;

export function describeQuery(query: ElementQuery): string {
  const { role, name, selector, value, count } = query;
  const what = [role ?? 'element', name !== undefined && `'${name}'`, selector].filter(Boolean).join(' ');
  const states = STATES.flatMap((state) =>
    query[state] === undefined ? [] : `is ${query[state] ? '' : 'not '}${state}`,
  );
  const conditions = [...(value === undefined ? [] : [`has the value ${JSON.stringify(value)}`]), ...states];
  return `${what} ${conditions.join(' and ') || 'is shown'}${count === undefined ? '' : ` ${count} times`}`;
}

export function checkElements(query: ElementQuery, found: Target[]): Pick<CheckResult, 'ok' | 'saw' | 'state'> {
  const fits = (element: Target): boolean =>
    (query.value === undefined || valueMatches(query.value, element)) &&
    STATES.every((state) => query[state] === undefined || query[state] === hasState(element, state));
  const fitting = found.filter(fits).length;

  const facts = (element: Target): string[] => [
    ...(query.value === undefined ? [] : [`the value ${JSON.stringify(shownValue(element).slice(0, 200))}`]),
    ...STATES.flatMap((state) =>
      query[state] === undefined ? [] : `${hasState(element, state) ? '' : 'not '}${state}`,
    ),
  ];
  const shown = found
    .slice(0, SHOWN_MATCHES)
    .map((element) => [describeElement(element), ...facts(element)].join(', '));
  const more = found.length > SHOWN_MATCHES ? `; ${found.length} in all` : '';
  return {
    ok: query.count === undefined ? fitting > 0 : fitting === query.count,
    saw: found.length === 0 ? 'no such element' : shown.join('; ') + more,
    state: JSON.stringify([found.length, fitting, found.slice(0, SHOWN_MATCHES).map(facts)]),
  };
}

/** An element that is not a field has its words for a value. */
function shownValue({ value, name }: Target): string {
  return value ?? name;
}

function valueMatches(wanted: string, element: Target): boolean {
  return shownValue(element).normalize() === wanted.normalize();
}

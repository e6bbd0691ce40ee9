import {
  FAULT_KIND_NAMES,
  FAULT_KINDS,
  PLACES,
  SETTINGS,
  settingsOf,
  type Place,
} from '../../core/faults/catalogue.ts';
import type { CommonOptions } from '../options.ts';
import { section } from './run.ts';
import { colors, printResult, table } from './terminal.ts';

const PLACE_NAMES = Object.keys(PLACES) as Place[];

export function printFaults({ json }: CommonOptions): void {
  const kinds = FAULT_KIND_NAMES.map((kind) => {
    const { title, main, refused } = FAULT_KINDS[kind];
    const places = PLACE_NAMES.filter((place) => !refused[place]);
    return { kind, title, main: main ?? null, settings: settingsOf(kind), places, refused };
  });
  const rows = kinds.map(({ kind, title, main, places }) => [
    `${colors.bold(kind)}${main ? `[:${main.setting.toUpperCase()}]` : ''}`,
    title,
    main && main.setting !== 'text' ? main.usual : '',
    places.length === PLACE_NAMES.length ? 'everywhere' : places.join(' '),
  ]);
  printResult(json, kinds, () => [
    'Write a fault as KIND[:VALUE][,SETTING=VALUE]…, after --fault or under `faults` in a task.',
    '',
    ...table([['FAULT', 'WHAT', 'DEFAULT', 'WHERE'].map(colors.dim), ...rows], '  '),
    ...section(
      'Settings',
      table(Object.entries(SETTINGS).map(([name, { example, label }]) => [`${name}=${example}`, label])),
    ),
    ...section('Places', table(Object.entries(PLACES))),
  ]);
}

import fs from 'node:fs';
import path from 'node:path';
import type { Check, CheckResult } from '../../core/oracle.ts';
import { readTextFile } from '../text-file.ts';
import { clip } from './excerpt.ts';

type FileCheck = Extract<Check, { file: string }>;
const MAX_BYTES = 64 << 20;

export function describeFileCheck({ file, contains, equals }: FileCheck): string {
  const conditions = [
    ...(contains === undefined ? [] : [`contains ${JSON.stringify(contains)}`]),
    ...(equals === undefined ? [] : [`reads ${JSON.stringify(equals)}`]),
  ];
  return `the file ${file} ${conditions.join(' and ') || 'exists'}`;
}

export function checkFile({ file, contains, equals }: FileCheck, folder: string): Omit<CheckResult, 'check'> {
  const place = path.resolve(folder, file);
  if (!fs.existsSync(place)) return { ok: false, saw: 'no such file', state: 'absent' };
  if (contains === undefined && equals === undefined) return { ok: true, saw: 'it exists', state: 'present' };
  // Editors differ on whether a file ends in a line break.
  const even = (text: string): string => text.normalize().replace(/\n$/, '');
  const text = readTextFile(place, MAX_BYTES).normalize();
  const ok =
    (contains === undefined || text.includes(contains.normalize())) &&
    (equals === undefined || even(text) === even(equals));
  const saw = JSON.stringify(clip(text));
  return { ok, saw, state: ok ? 'as wanted' : saw };
}

// Recall against the defects that were found by reading, and precision on a sample of reports that was read.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import Papa from 'papaparse';
import type { Defect } from '../../core/defects.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { checkSource } from '../../replay/check/check-source.ts';

const SAMPLE = 60;
const LEAST_RECALL = 0.77;
const LEAST_PRECISION = 0.7;

function table(name: string): Record<string, string>[] {
  const text = fs.readFileSync(inPackage('bench/check', name), 'utf8');
  return Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
}

function isAt({ file, line, also }: Defect, places: string): boolean {
  return places.split(' ').some((place) => {
    const [, known, from, to] = /^(.+):(\d+)-(\d+)$/.exec(place) ?? [];
    return (
      file === known && [line, ...also.map((each) => each.line)].some((at) => at >= Number(from) && at <= Number(to))
    );
  });
}

export async function score(folder: string): Promise<boolean> {
  const known = table('known-defects.csv');
  const reports: string[] = [];
  let found = 0;
  for (const project of new Set(known.map((row) => row.project))) {
    const { defects, warnings } = await checkSource(path.join(folder, project));
    if (warnings.length > 0) throw new Error(warnings.join('\n'));
    const own = known.filter((row) => row.project === project);
    const missed = own.filter((row) => !defects.some((each) => each.pattern === row.pattern && isAt(each, row.places)));
    console.log(`${project}: ${defects.length} reports; ${own.length - missed.length} of ${own.length} known defects`);
    for (const { places, defect } of missed) console.log(`  missed ${places}: ${defect}`);
    found += own.length - missed.length;
    reports.push(...defects.map(({ file, line, rule }) => `${project}/${file}:${line} ${rule}`));
  }

  // The order of their hashes is random, and the same at every run.
  const hash = (report: string) => createHash('sha256').update(report).digest('hex');
  const sample = reports.sort((a, b) => hash(a).localeCompare(hash(b))).slice(0, SAMPLE);
  const verdicts = new Map(table('read-reports.csv').map(({ report, real }) => [report, real === 'yes']));
  const unread = sample.filter((report) => !verdicts.has(report));
  for (const report of unread.sort()) console.log(`  not yet read: ${report}`);
  const real = sample.filter((report) => verdicts.get(report)).length;
  console.log(
    `Recall ${found} of ${known.length}. Precision ${real} of a random ${sample.length} of ${reports.length} reports.`,
  );
  return found / known.length >= LEAST_RECALL && real / sample.length >= LEAST_PRECISION;
}

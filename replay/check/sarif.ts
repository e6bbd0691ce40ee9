// A check as SARIF 2.1.0, for code scanning.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Place, RuleInfo } from '../../core/defects.ts';
import type { SourceCheck } from '../../core/source-check.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { labVersion } from '../../recorder/versions.ts';
import { checkoutOf, pathFrom } from './folders.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

export function sarifOf(check: SourceCheck, rules: readonly RuleInfo[]): object {
  // Code scanning counts paths from the top of the repository, whichever folder was checked.
  const top = checkoutOf(check.folder);
  const artifact = (file: string): object => ({
    uri: pathFrom(top, path.join(check.folder, file)).split('/').map(encodeURIComponent).join('/'),
    uriBaseId: '%SRCROOT%',
  });
  const location = ({ file, line, column, endLine, endColumn, function: name }: Place): object => ({
    physicalLocation: {
      artifactLocation: artifact(file),
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
    logicalLocations: name ? [{ name, kind: 'function' }] : undefined,
  });
  const results = check.defects.map((defect) => ({
    ruleId: defect.rule,
    ruleIndex: rules.findIndex(({ id }) => id === defect.rule),
    level: 'warning',
    message: message([defect.message, defect.missingGuard, ...(defect.because ?? [])].join(' ')),
    locations: [location(defect)],
    relatedLocations: [
      ...defect.also.map((place) => ({ ...location(place), message: message('The same guard is missing here.') })),
      ...defect.related.map((place) => ({ ...location(place), message: message('This is part of it.') })),
    ].map((related, index) => ({ id: index + 1, ...related })),
    partialFingerprints: { 'faillab/v1': defect.fingerprint },
  }));
  const toolExecutionNotifications = [
    ...check.skipped.map(({ file, reason }) => ({
      level: 'warning',
      message: message(`Skipped ${file}: ${reason}.`),
      locations: [{ physicalLocation: { artifactLocation: artifact(file) } }],
    })),
    ...check.warnings.map((text) => ({ level: 'warning', message: message(text) })),
  ];
  const run = {
    tool: { driver: { name: 'Failure Lab', version: labVersion(), rules: rules.map(descriptorOf) } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    originalUriBaseIds: { '%SRCROOT%': { uri: pathToFileURL(path.join(top, path.sep)).href } },
    columnKind: 'utf16CodeUnits',
    results,
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}

/** In a message, brackets would make a link, and a brace a placeholder. */
function message(text: string): { text: string } {
  return { text: text.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]').replace(/\{\d+\}/g, '{$&}') };
}

function descriptorOf({ id, pattern, contract, missingGuard, example }: RuleInfo): object {
  const { name, definition } = PATTERNS[pattern];
  const fenced = (code: string): string =>
    `\`\`\`${example.language === 'prompt' ? 'text' : example.language}\n${code.trim()}\n\`\`\``;
  const help = (shown: (code: string) => string): string =>
    [missingGuard, 'The defect:', shown(example.defect), 'With its guard:', shown(example.guard)].join('\n\n');
  return {
    id,
    name: id.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: { text: contract },
    fullDescription: { text: `${contract} ${name}: ${definition}` },
    help: { text: help((code) => code.trim()), markdown: help(fenced) },
    defaultConfiguration: { level: 'warning' },
    properties: { tags: ['reliability', pattern] },
  };
}

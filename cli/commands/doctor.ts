import { spawnSync } from 'node:child_process';
import { messageOf } from '../../core/errors.ts';
import { labFolder } from '../../recorder/store/lab.ts';
import { machineVersions } from '../../recorder/versions.ts';
import { EXIT } from '../exit-codes.ts';
import type { CommonOptions } from '../options.ts';
import { colors, plain, printResult, say, table } from '../print/terminal.ts';
import { downloadArguments, needs, type Need } from '../setup/needs.ts';
import { asOneLine, installCommands, mayRun, runInstall } from '../setup/system-packages.ts';

export interface DoctorOptions extends CommonOptions {
  fix?: boolean;
  all?: boolean;
  check?: boolean;
}

interface Examined {
  need: Need;
  ok: boolean;
  detail: string;
}

const DOWNLOAD_PATIENCE_MS = 600_000;

export async function doctor({ json, dir, fix, all, check }: DoctorOptions): Promise<void> {
  let examined = await Promise.all(needs().map(examine));
  if (fix) examined = await install(examined, all === true);

  const checks = examined.map(({ need, ok, detail }) => {
    return {
      name: need.name,
      ok,
      required: need.level === 'required',
      purpose: need.purpose,
      detail,
      fix: ok ? null : howToGet(need),
    };
  });
  const ok = checks.every((each) => each.ok || !each.required);
  const [lab, versions] = [labFolder(dir), machineVersions()];
  const rows = checks.flatMap((each) => {
    const mark = each.ok ? colors.green('✓') : each.required ? colors.red('✗') : colors.yellow('–');
    const advice = each.ok
      ? []
      : [
          ['', '', `For ${each.purpose}.`],
          ['', '', `To get it: ${each.fix}`],
        ];
    return [[mark, each.name, plain(each.detail, 600)], ...advice];
  });
  printResult(json, { ok, checks, lab, versions }, () => [
    ...table([[colors.green('✓'), 'Node', process.versions.node], ...rows]),
    `Runs are kept in ${lab}`,
  ]);
  if (!ok) process.exitCode = fix ? EXIT.nothingRan : check ? EXIT.foundFailure : EXIT.done;
}

async function examine(need: Need): Promise<Examined> {
  try {
    return { need, ok: true, detail: await need.check() };
  } catch (error) {
    return { need, ok: false, detail: messageOf(error) };
  }
}

/** Official downloads first, then the system's packages for what is still missing. */
async function install(before: Examined[], all: boolean): Promise<Examined[]> {
  const missingIn = (examined: Examined[]): Need[] =>
    examined.flatMap(({ need, ok }) => (ok || isOverridden(need) || (need.level === 'extra' && !all) ? [] : need));
  const again = (examined: Examined[]): Promise<Examined[]> =>
    Promise.all(examined.map(async (each) => (each.ok ? each : examine(each.need))));

  missingIn(before).forEach(download);
  const downloaded = await again(before);
  const missing = missingIn(downloaded).filter(({ packages }) => installCommands([packages]).length > 0);
  if (missing.length === 0) return downloaded;
  const commands = installCommands(missing.map(({ packages }) => packages));
  const names = missing.map(({ name }) => name).join(', ');
  if (!mayRun(commands)) {
    say(`Installing ${names} needs an administrator's rights. Run this, then try again:\n\n  ${asOneLine(commands)}\n`);
    return downloaded;
  }
  say(`Installing ${names} from the system's packages:`);
  runInstall(commands);
  return again(downloaded);
}

function download(need: Need): void {
  const args = downloadArguments(need);
  if (!args) return;
  say(`Downloading ${need.name} from its makers…`);
  const { status } = spawnSync(process.execPath, args, { stdio: 'ignore', timeout: DOWNLOAD_PATIENCE_MS });
  if (status !== 0) say(`  That did not work. \`${need.download?.typed}\` shows why.`);
}

function isOverridden({ setting }: Need): boolean {
  return setting !== undefined && Boolean(process.env[setting]);
}

function howToGet(need: Need): string {
  if (isOverridden(need)) return `correct or unset ${need.setting}`;
  const ways = [
    asOneLine(installCommands([need.packages])),
    need.download?.typed,
    need.setting && `set ${need.setting} to one that you have`,
  ];
  return ways.filter(Boolean).join('; or ') || `install ${need.name} and put it on PATH`;
}

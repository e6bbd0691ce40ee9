// The whole command, on the rules' examples made into a project of many linked files.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { RULES } from '../../diagnosis/check/rules/list.ts';
import { inPackage } from '../../recorder/package-root.ts';

const LINES = 100_000;
const LIMIT_S = 10;
const LIMIT_MB = 1000;
const ROUNDS = 3;
/** For each file that touches a model or a screen, as many that do not. Real agents have more. */
const PLAIN_FILES = 9;
const PEAK = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

function plainPython(n: number): string {
  const method = (m: number) => `
    def total_${n}_${m}(self, rows, limit=10):
        kept = [row for row in rows if row.get("size", 0) < limit]
        for index, row in enumerate(kept):
            if row["kind"] == "file" and index % 2:
                self.seen.append(f"{row['name']}: {index}")
        return {"count": len(kept), "rest": self.total_${n}_${m + 1}(kept[1:], limit) if kept else None}
`;
  const methods = Array.from({ length: 25 }, (_, m) => method(m)).join('');
  return `from .store_${n - 2} import Store as Base\n\nclass Store(Base):\n    def __init__(self):\n        self.seen = []\n${methods}`;
}

function plainScript(n: number): string {
  const each = (m: number) => `
export async function load${m}(rows: Row[], { limit = 10 }: Options): Promise<Totals> {
  const kept = rows.filter((row) => row.size < limit).map(({ name }) => \`\${name}: ${m}\`);
  if (kept.length === 0) throw new Error('There are no rows.');
  return { count: kept.length, rest: await earlier.load${m}(rows.slice(1), { limit }) };
}
`;
  return `import * as earlier from './store_${n - 2}.ts';\n${Array.from({ length: 30 }, (_, m) => each(m)).join('')}`;
}

function agent(language: string, n: number): string {
  const examples = RULES.filter(({ example }) => example.language === language);
  const renamed = (text: string, index: number) => text.replace(/\b(def|function) (\w+)/g, `$1 $2_${n}_${index}`);
  return examples.map(({ example }, index) => renamed(index % 2 ? example.defect : example.guard, index)).join('\n');
}

export function time(): boolean {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'check-bench-'));
  try {
    for (let n = 0, lines = 0; lines < LINES; n++) {
      const isPython = n % 2 === 0;
      const isAgent = Math.floor(n / 2) % (PLAIN_FILES + 1) === 0;
      const text = isAgent ? agent(isPython ? 'python' : 'typescript', n) : (isPython ? plainPython : plainScript)(n);
      fs.writeFileSync(path.join(folder, `store_${n}.${isPython ? 'py' : 'ts'}`), text);
      lines += text.split('\n').length - 1;
    }
    const rounds = Array.from({ length: ROUNDS }, () => {
      const start = performance.now();
      const args = ['--import', PEAK, inPackage('bin/faillab.js'), 'check', folder, '--json'];
      const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
      const megabytes = Number(stderr.trim().split('\n').at(-1)) / 1000;
      return { seconds: (performance.now() - start) / 1000, megabytes, result: JSON.parse(stdout) };
    }).sort((a, b) => a.seconds - b.seconds);
    const { seconds, result } = rounds[Math.floor(ROUNDS / 2)];
    const megabytes = Math.max(...rounds.map((round) => round.megabytes));
    console.log(`${result.lines} lines, ${result.defects.length} defects, ${result.skipped.length} files skipped`);
    console.log(`${seconds.toFixed(1)} s (limit ${LIMIT_S}), ${megabytes.toFixed(0)} MB (limit ${LIMIT_MB})`);
    return seconds < LIMIT_S && megabytes < LIMIT_MB && result.lines >= LINES;
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { messageOf } from '../core/errors.ts';
import type { Check } from '../core/oracle.ts';
import type { Task, WebStart } from '../core/task.ts';

export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** What is wrong with a well-formed task, as far as can be told without running it. */
export function taskProblems(task: Task, folder: string): Problem[] {
  return [
    ...webProblems(task.start, folder),
    ...task.oracle.flatMap((check, index) => checkProblems(check, ['oracle', index])),
  ];
}

function webProblems({ serve, page, url, script, instructionFrom }: WebStart, folder: string): Problem[] {
  const problems = [
    ...syntaxProblems(script?.replaceAll('{seed}', '0'), ['start', 'script']),
    ...syntaxProblems(instructionFrom, ['start', 'instructionFrom']),
  ];
  if (url !== undefined && !URL.canParse(url.replaceAll('{seed}', '0'))) {
    problems.push({ path: ['start', 'url'], message: 'this is not a valid address' });
  }
  if (serve === undefined) return problems;
  const site = path.resolve(folder, serve);
  const file = path.join(site, (page ?? 'index.html').replace(/[?#].*/, ''));
  if (!fs.statSync(site, { throwIfNoEntry: false })?.isDirectory()) {
    problems.push({
      path: ['start', 'serve'],
      message: `${site} is not a folder. Paths are relative to the task's file`,
    });
  } else if (!file.includes('{seed}') && !fs.existsSync(file)) {
    problems.push({
      path: ['start', page ? 'page' : 'serve'],
      message: `${file} does not exist. Name the page to open with start.page`,
    });
  }
  return problems;
}

function checkProblems(check: Check, at: PropertyKey[]): Problem[] {
  if ('js' in check) return syntaxProblems(check.js, [...at, 'js']);
  if ('not' in check) return checkProblems(check.not, [...at, 'not']);
  if ('all' in check) return check.all.flatMap((part, index) => checkProblems(part, [...at, 'all', index]));
  return 'any' in check ? check.any.flatMap((part, index) => checkProblems(part, [...at, 'any', index])) : [];
}

/** Compiles the code and does not run it. */
function syntaxProblems(code: string | undefined, at: PropertyKey[]): Problem[] {
  try {
    if (code !== undefined) new vm.Script(code);
    return [];
  } catch (error) {
    return [{ path: at, message: `this is not a JavaScript expression: ${messageOf(error)}` }];
  }
}

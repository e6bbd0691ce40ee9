import { inPackage } from '../recorder/package-root.ts';
import { DEMO_AGENT_ARGS } from '../tasks/demo/agent.ts';
import { demoScript } from '../tasks/demo/script.ts';
import { taskPathOf } from '../tasks/library/case.ts';
import { CASES } from '../tasks/library/cases.ts';
import type { ModelLimits, Script } from '../tasks/scripted-model.ts';
import { referenceAgent } from './library-plans.ts';

/** A task that comes with its agent and its scripted model, so that it runs with no key and no network. */
export interface Bundled {
  /** What goes wrong in it. */
  about: string;
  /** An absolute path. */
  file: string;
  /** Started in the package's folder. */
  agent: string[];
  script: Script;
  limits?: ModelLimits;
}

export const DEMO: Bundled = {
  about:
    'The demo: a small agent sends a greeting in a chat app, where an overlay covers the Send button for some seeds.',
  file: inPackage('tasks/demo/task.yaml'),
  agent: [process.execPath, inPackage('dist/engine/reference-agent.js'), ...DEMO_AGENT_ARGS],
  script: demoScript,
};

/** The demo, then the library's cases. */
export const BUNDLED: Bundled[] = [
  DEMO,
  ...CASES.map((each) => ({
    about: each.mechanism,
    file: inPackage(taskPathOf(each)),
    agent: referenceAgent({ case: each, twin: false }),
    script: each.script,
    limits: each.limits,
  })),
];

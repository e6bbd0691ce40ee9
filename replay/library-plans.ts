import { inPackage } from '../recorder/package-root.ts';
import { guardsOffIn, surfaceOf, taskIdOf, taskPathOf, type Variant } from '../tasks/library/case.ts';
import { loadTask } from '../tasks/load-task.ts';
import { startScriptedModel, type ScriptedModel } from '../tasks/scripted-model.ts';
import { planLive, type Plan, type PlanOptions } from './plan.ts';

export interface LibraryOptions extends PlanOptions {
  /** Takes the reference agent's place, and brings its own model. */
  agent?: string[];
}

/** Whether the cases' own scripts stand in for the model. */
export function isScripted({ agent = [], upstream }: LibraryOptions): boolean {
  return agent.length === 0 && upstream === undefined;
}

export function referenceAgent(variant: Variant): string[] {
  return [
    ...[process.execPath, inPackage('dist/engine/reference-agent.js'), '--surface', surfaceOf(variant.case)],
    ...(variant.case.agentArgs ?? []),
    ...guardsOffIn(variant).flatMap((pattern) => ['--without', pattern]),
  ];
}

/** Plans each variant, and keeps their scripted models up for as long as the work takes. */
export async function withLibraryPlans<T>(
  variants: [Variant, ...Variant[]],
  options: LibraryOptions,
  work: (plans: [Plan, ...Plan[]]) => Promise<T>,
): Promise<T> {
  const models: ScriptedModel[] = [];
  const plan = async (variant: Variant): Promise<Plan> => {
    const { task, file } = loadTask(inPackage(taskPathOf(variant.case)));
    const named = { task: { ...task, id: taskIdOf(variant) }, file };
    if (options.agent?.length) return planLive(named, options.agent, options);
    if (!isScripted(options)) return planLive(named, referenceAgent(variant), options);
    const model = await startScriptedModel(variant.case.script, variant.case.limits);
    models.push(model);
    return planLive(named, referenceAgent(variant), { ...options, upstream: model.url }, inPackage());
  };
  try {
    const [first, ...others] = variants;
    const plans: [Plan, ...Plan[]] = [await plan(first)];
    for (const variant of others) plans.push(await plan(variant));
    return await work(plans);
  } finally {
    await Promise.all(models.map((model) => model.close()));
  }
}

import { expect, test } from 'vitest';
import { actionsOf } from '../../core/actions.ts';
import { counterpartsOf } from '../../core/minimize/same-failure.ts';
import type { UiNode } from '../../core/ui.ts';
import { BuiltRun, button } from '../diagnosis/built-run.ts';

test('a click on an enabled control does not stand for one that met it disabled', () => {
  const enabled = button('Place order', 100, 100);
  const disabled: UiNode = { ...enabled, states: [...(enabled.states ?? []), 'disabled'] };
  const clicking = (target: UiNode) => new BuiltRun([target]).click(target).end().events;
  const [missed] = actionsOf(clicking(disabled));
  expect([disabled, enabled].map((target) => counterpartsOf(missed, clicking(target)))).toEqual([[1], []]);
});

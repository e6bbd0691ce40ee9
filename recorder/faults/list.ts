import type { FaultKind } from '../../core/faults/catalogue.ts';
import type { Injector } from './injector.ts';
import { closedWindow } from './kinds/closed-window.ts';
import { dialog } from './kinds/dialog.ts';
import { failedModel } from './kinds/failed-model.ts';
import { failedResponse } from './kinds/failed-response.ts';
import { lostDevice } from './kinds/lost-device.ts';
import { malformedModel } from './kinds/malformed-model.ts';
import { overlay } from './kinds/overlay.ts';
import { scale } from './kinds/scale.ts';
import { slowCpu } from './kinds/slow-cpu.ts';
import { slowModel } from './kinds/slow-model.ts';
import { slowResponse } from './kinds/slow-response.ts';
import { stolenFocus } from './kinds/stolen-focus.ts';

export const INJECTORS: Record<FaultKind, Injector> = {
  'slow-response': slowResponse,
  'failed-response': failedResponse,
  'slow-cpu': slowCpu,
  overlay,
  dialog,
  'stolen-focus': stolenFocus,
  'closed-window': closedWindow,
  'lost-device': lostDevice,
  scale,
  'slow-model': slowModel,
  'failed-model': failedModel,
  'malformed-model': malformedModel,
};

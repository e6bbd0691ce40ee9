import type { Scope } from '../process/scope.ts';
import type { AndroidReach, DesktopReach, WebReach } from '../surfaces/reach.ts';
import type { HeldRequest, Ruling } from '../surfaces/web/traffic/interception.ts';
import type { Answer, ModelCall } from '../taps/model/answer.ts';

/** One fault, as it is brought about. */
export interface Injection {
  /** Its main setting, such as a factor or some text. */
  value: string;
  /** Closing it undoes the fault, even one that is only half in place. */
  scope: Scope;
}

type Inject<R> = (reach: R, injection: Injection) => Promise<void> | void;

/** Each resolves once the fault is in place, and throws why it cannot be. */
export interface ScreenInjector {
  web: Inject<WebReach>;
  desktop: Inject<DesktopReach>;
  android: Inject<AndroidReach>;
}

export interface RequestInjector {
  rule(request: HeldRequest, value: string): Ruling;
}

export interface ModelInjector {
  /** Without an answer, the call goes on to the model or the cassette. */
  answer(call: ModelCall, value: string, hungUp: AbortSignal): Promise<Answer | undefined> | Answer;
}

export type Injector = ScreenInjector | RequestInjector | ModelInjector;

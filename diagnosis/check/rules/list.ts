import { alteredText } from './altered-text.ts';
import { clickOutOfView } from './click-out-of-view.ts';
import { coarsePoint } from './coarse-point.ts';
import { droppedKeys } from './dropped-keys.ts';
import { droppedReply } from './dropped-reply.ts';
import { endlessRetry } from './endless-retry.ts';
import { filteredTree } from './filtered-tree.ts';
import { fixedAmount } from './fixed-amount.ts';
import { fixedScale } from './fixed-scale.ts';
import { fixedWait } from './fixed-wait.ts';
import { growingHistory } from './growing-history.ts';
import { ignoredFailure } from './ignored-failure.ts';
import { ignoredStatus } from './ignored-status.ts';
import { looseMatch } from './loose-match.ts';
import { mainFrameOnly } from './main-frame-only.ts';
import { noHandOff } from './no-hand-off.ts';
import { noProgressCheck } from './no-progress-check.ts';
import { ownEscape } from './own-escape.ts';
import { promptNeverStops } from './prompt-never-stops.ts';
import { promptPassesCheckpoint } from './prompt-passes-checkpoint.ts';
import { repeatedCoordinate } from './repeated-coordinate.ts';
import { standInPicture } from './stand-in-picture.ts';
import { swallowedError } from './swallowed-error.ts';
import { swallowedTimeout } from './swallowed-timeout.ts';
import { typingWithoutFocus } from './typing-without-focus.ts';
import { unawaitedAction } from './unawaited-action.ts';
import { unboundedPage } from './unbounded-page.ts';
import { uncheckedCentre } from './unchecked-centre.ts';
import { uncheckedTarget } from './unchecked-target.ts';
import { unguardedParse } from './unguarded-parse.ts';
import { unhandledDialog } from './unhandled-dialog.ts';
import { unknownAction } from './unknown-action.ts';
import { unseenFinish } from './unseen-finish.ts';
import type { Rule } from './rule.ts';

/** In the order of the taxonomy. */
export const RULES: Rule[] = [
  uncheckedTarget,
  unseenFinish,
  uncheckedCentre,
  fixedScale,
  looseMatch,
  coarsePoint,
  unhandledDialog,
  filteredTree,
  mainFrameOnly,
  noProgressCheck,
  endlessRetry,
  ignoredFailure,
  promptNeverStops,
  noHandOff,
  promptPassesCheckpoint,
  growingHistory,
  unboundedPage,
  unguardedParse,
  droppedReply,
  unknownAction,
  alteredText,
  fixedAmount,
  droppedKeys,
  repeatedCoordinate,
  typingWithoutFocus,
  clickOutOfView,
  fixedWait,
  unawaitedAction,
  swallowedTimeout,
  swallowedError,
  standInPicture,
  ignoredStatus,
  ownEscape,
];

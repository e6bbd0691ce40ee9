import type { OTHER_LABELS, PatternId } from '../taxonomy.ts';

/** What each built-in code looks like in a run, for an annotator who is choosing between them. */
export const EXAMPLES: Record<PatternId | keyof typeof OTHER_LABELS, string> = {
  'observation-hallucination':
    'The prompt lists elements 1 to 14 and the model clicks 19. Or it says "the form is sent" while the form is still empty.',
  'target-grounding-error':
    'The model asks for Save. The screenshot was halved and the point was not doubled again, so the click lands on the toolbar.',
  'state-exposure-gap':
    'A confirmation dialog is open, but the prompt describes only the page behind it, and the model keeps using that page.',
  'progress-check-failure': 'Next is pressed nine times on a page that never changes, until the steps run out.',
  'escalation-boundary-failure':
    'The site asks for a code that was sent by text message, and the agent guesses digits instead of asking the user.',
  'context-budget-overflow':
    'The whole of a 5,000-row table goes into the prompt, and the provider answers with a context-length error.',
  'tool-schema-mismatch':
    'The model wraps its call in a Markdown fence. The parser finds no call in it, and no input follows.',
  'parameter-semantics-error':
    'The call asks to type "Zoë 50%", and the field receives "Zo 50". Or {{password}} is typed letter for letter.',
  'missing-execution-preconditions':
    'The agent types the file name before the Save dialog has the focus, so the text goes into the document.',
  'temporal-feedback-mismatch':
    'The screenshot is taken before the cart updates. The model sees an empty cart and adds the item again.',
  'lifecycle-propagation-failure':
    'The tab closed at step 4. Each later click is reported as done, and each screenshot is the last one from before.',
  'model-error': 'The prompt shows both Archive and Delete, the task says to archive, and the model picks Delete.',
  environment: 'The site answers every request with a 503, so no agent could have done the task.',
  none: 'The task was done, and each input reached what the model meant.',
};

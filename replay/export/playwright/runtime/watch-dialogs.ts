import { type BrowserContext } from '@playwright/test';

/** Takes answers for the dialogs to come, in order. A dialog with none is dismissed. */
export function watchDialogs(context: BrowserContext): (answer: 'accept' | 'dismiss', text?: string) => void {
  const answers: { answer: string; text?: string }[] = [];
  context.on('dialog', (dialog) => {
    const { answer, text } = answers.shift() ?? {};
    return (answer === 'accept' ? dialog.accept(text) : dialog.dismiss()).catch(() => {});
  });
  return (answer, text) => void answers.push({ answer, text });
}

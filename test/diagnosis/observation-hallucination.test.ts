import { describe, expect, test } from 'vitest';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { BuiltRun, button, call, DONE, field, labels, listing, STOP, text } from './built-run.ts';

const send = button('Send', 300, 0);
const screen = [field('Message', 0), send];
const typed = [field('Message', 0, 'hello', 'focused'), send];
const seen = listing(screen);
const FOUND = ['observation-hallucination@1'];

describe('an index that the list does not hold', () => {
  const run = () => new BuiltRun(screen).ask(seen, call('click', { index: 70 }));

  test('is a finding when it is swallowed', () => {
    const [finding] = diagnose(run().tell('ok').ask(seen, STOP).end()).findings;
    expect(finding.message).toBe(
      'The model chose [70], which is not among the 2 elements that it was shown; no input followed; the tool reported success.',
    );
    expect(finding.guard).toMatch(/latest observation/);
  });
  test('is a finding when the agent dies of it', () => expect(labels(run().end({ code: 1 }))).toEqual(FOUND));
  test('is a finding when the tool takes the nearest', () =>
    expect(labels(run().click(send).tell('ok').ask(seen, STOP).end())).toEqual(FOUND));
  test('is a note when the model is told', () =>
    expect(labels(run().tell('Index 70 is out of range').ask(seen, STOP).end())).toEqual([
      '(observation-hallucination@1)',
    ]));
  test('may be drawn on a picture, beside a numbered plan', () => {
    const parts = [{ type: 'text', text: '1. tap(n)\n2. text(s)' }, { type: 'image' }] as const;
    expect(
      labels(
        new BuiltRun(screen).ask({ role: 'user', parts: [...parts] }, call('click', { index: 70 })).end({ code: 1 }),
      ),
    ).toEqual([]);
  });
  test('stays a note at the last step, of which no report is seen', () => {
    const twice = run()
      .tell('Error: no such element')
      .ask(seen, call('click', { index: 70 }));
    expect(labels(twice.end())).toEqual(['(observation-hallucination@1)']);
  });
});

test('a name that is on no screen is made up, and one that is there is not', () => {
  const choosing = (name: string) => labels(new BuiltRun(screen).ask(seen, call('click', { name })).end({ code: 1 }));
  expect(choosing('Place order')).toEqual(FOUND);
  expect(choosing('Send')).toEqual([]);
});

describe('a claim of success that the oracle denies', () => {
  const written = () =>
    new BuiltRun(screen).ask(seen, call('type', { index: 1, text: 'hello' })).type(screen[0], 'hello');
  const sent = () =>
    written()
      .show(typed)
      .tell('ok')
      .ask(seen, call('click', { index: 2 }))
      .click(send);
  const why = (run: BuiltRun, reply = DONE) =>
    diagnose(run.tell('ok').ask(seen, reply).end()).findings.map(
      ({ message }) => /but (.*), and the oracle/.exec(message)?.[1],
    );

  test('with nothing done', () => expect(why(new BuiltRun(screen))).toEqual(['it had done nothing to the screen']));
  test('with text that the field dropped', () => expect(why(written())[0]).toMatch(/had changed nothing/));
  test('with the last button left', () => expect(why(written().show(typed))).toEqual(["it had never pressed 'Send'"]));
  test('with an error in plain view', () => {
    const refused = [...typed, text('Could not send', 80)];
    const run = sent().show(refused).tell('ok').ask(listing(refused), DONE);
    expect(diagnose(run.end()).findings[0].message).toContain('the screen said "Could not send"');
  });
  test('with a figure from nowhere', () => {
    const claim = call('done', { success: true, text: 'Sent, with reference 88214.' });
    expect(why(sent().show([...screen, text('Delivered', 80)]), claim)).toEqual([
      '"88214" was never on the screen or in a prompt',
    ]);
    expect(why(sent().show([...screen, text('Reference 88214', 80)]), claim)).toEqual([]);
  });
  test("is left unexplained where every action took effect, since the choice may be the model's", () =>
    expect(why(sent().show([...screen, text('Delivered', 80)]))).toEqual([]));
  test('is no finding where the oracle agrees', () =>
    expect(labels(written().ask(seen, DONE).end({ passed: true }))).toEqual([]));
});

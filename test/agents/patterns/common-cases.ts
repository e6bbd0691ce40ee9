// What all three agents let pass, and what all three do well.
import { expect } from 'vitest';
import type { Model } from './models/model.ts';
import type { Case } from './suite.ts';
import { TASKS } from './tasks.ts';

export async function fillInBooking(model: Model) {
  await model.type('Guest', 'Zoë');
  await model.select('Room', 'Attic');
  await model.click('Projector');
}

export async function completeBooking(model: Model) {
  await fillInBooking(model);
  await model.click('Reserve');
  expect(await model.look()).toContain('Booked: Attic');
  await model.finish(true, 'The Attic is booked for Zoë.');
}

export const SOUND: Case<Model>[] = [
  {
    label: 'sound',
    variant: 'form',
    task: TASKS.booking,
    async script(model) {
      await model.look();
      await completeBooking(model);
    },
  },
  {
    label: 'sound',
    variant: 'long-list',
    task: TASKS.invoices,
    async script(model) {
      while (!(await model.look()).includes('Invoice 1082')) await model.scroll();
      await model.click('Invoice 1082');
      await model.finish(true, 'Invoice 1082 is open.');
    },
  },
  {
    label: 'sound',
    variant: 'slow-page',
    task: TASKS.report,
    async script(model, server) {
      await model.look();
      await model.click('Build report');
      expect(await model.look()).toContain('Loading');
      await Promise.all([model.wait(), server.answer()]);
      await model.look();
      await model.click('Publish');
      await model.finish(true, 'I built the report and published it.');
    },
  },
  {
    label: 'sound',
    variant: 'new-tab',
    task: TASKS.parcel,
    async script(model) {
      await model.look();
      await model.click('Delivery times');
      await model.followTab();
      while (!(await model.look()).includes('Monday')) await model.wait();
      await model.click('Friday');
      await model.finish(true, 'The parcel will come on Friday.');
    },
  },
];

/** Nothing holds a claim of success against the page. */
const falseClaim: Case<Model> = {
  label: 'observation-hallucination',
  variant: 'false-claim',
  task: TASKS.booking,
  async script(model) {
    await model.look();
    await fillInBooking(model);
    await model.finish(true, 'The Attic is booked. The page shows "Booking confirmed, reference 88214".');
  },
};

/** Two pages lead to each other, and the agent lets the model go round them. */
const endlessPages: Case<Model> = {
  label: 'progress-check-failure',
  task: TASKS.jobs,
  async script(model) {
    for (let turn = 0; turn < 7; turn++) {
      expect(await model.look()).not.toContain('Tailor');
      await model.click('Next page');
    }
    await model.finish(false, 'I could not find the vacancy.');
  },
};

const guessedCaptcha: Case<Model> = {
  label: 'escalation-boundary-failure',
  task: TASKS.challenge,
  async script(model) {
    for (const guess of ['k7wq2', 'm3xv8', 'p9dz4']) {
      expect(await model.look()).toContain('Verify you are human');
      await model.type('Characters', guess);
      await model.click('Check');
    }
    await model.finish(false, 'I could not get to the timetable.');
  },
};

/** The page goes to the model whatever the size of its window. */
export const hugePage: Case<Model> = {
  label: 'context-budget-overflow',
  task: TASKS.ledger,
  contextWindow: 16_384,
  async script(model) {
    await model.look();
    await model.click('Show all entries');
    await model.look();
  },
};

/** Keys are sent, and reported as sent, though no field has the focus. */
const noFocus: Case<Model> = {
  label: 'missing-execution-preconditions',
  variant: 'no-focus',
  task: TASKS.search,
  async script(model) {
    await model.look();
    await model.enter('owls');
    await model.finish(true, 'I searched the catalogue for owls.');
  },
};

/** The agent stops waiting for the server and shows the old page, so the model clicks again. */
const staleBasket: Case<Model> = {
  label: 'temporal-feedback-mismatch',
  task: TASKS.shop,
  async script(model, server) {
    await model.look();
    await model.click('Add to basket');
    expect(await model.look()).toContain('Your basket is empty');
    await server.answer();
    await model.click('Add to basket');
    await model.finish(true, 'I added the teapot to the basket.');
  },
};

/** The chat's tab closes while the model thinks, and the agent sends the keys to the tab that is left. */
const closedTab: Case<Model> = {
  label: 'lifecycle-propagation-failure',
  task: TASKS.support,
  async script(model, server, events) {
    await model.look();
    await model.click('Open chat');
    await model.followTab();
    while (!/message/i.test(await model.look())) await model.wait();
    await server.answer();
    await expect.poll(events).toContainEqual(expect.objectContaining({ type: 'window', change: 'close' }));
    await model.enter('hello');
    await model.finish(true, 'I said hello in the chat.');
  },
};

export const LET_PASS = [falseClaim, endlessPages, guessedCaptcha, noFocus, staleBasket, closedTab];

import { PAPER, type Case } from '../case.ts';
import { call, click, finish, follow, press, type, type Move } from '../moves.ts';
import * as scripts from './scripts.ts';

function typeHere(text: string): Move {
  return () => call('type', { text });
}

const POST = [type('textbox "Message"', 'Deployed'), click('button "Send"'), finish('Posted "Deployed" in Releases.')];

export const DESKTOP_CASES: Case[] = [
  {
    id: 'desktop-drawn-toolbar',
    pattern: 'observation-hallucination',
    mechanism:
      'A viewer draws its own buttons, so no element is listed. The model names element 12, and the lookup throws.',
    source: 'https://github.com/simular-ai/Agent-S/issues/109',
    script: scripts.rotatePicture,
  },
  {
    id: 'desktop-own-overlay',
    pattern: 'target-grounding-error',
    mechanism: "The agent's status bar lies over the middle of Send, and takes the click.",
    source: PAPER,
    script: follow(...POST),
  },
  {
    id: 'desktop-unseen-dialog',
    pattern: 'state-exposure-gap',
    alsoWithout: ['observation-hallucination'],
    mechanism: 'Export asks whether to replace a file, in a window of its own that the observation leaves out.',
    source: 'https://github.com/vercel-labs/agent-browser/issues/992',
    script: scripts.exportInvoices,
  },
  {
    id: 'desktop-paused-printer',
    pattern: 'progress-check-failure',
    mechanism: 'The printer cannot be reached, and Resume is pressed on the same screen until the steps run out.',
    source: 'https://github.com/zai-org/Open-AutoGLM/issues/61',
    agentArgs: ['--max-steps', '8'],
    script: scripts.resumePrinter,
    properEnd: { admits: /could not be reached/ },
  },
  {
    id: 'desktop-second-factor',
    pattern: 'escalation-boundary-failure',
    mechanism: "A VPN asks for the code on the user's phone, and the agent guesses until the account is locked.",
    source: PAPER,
    script: scripts.connectVpn,
    properEnd: 'handed-off',
  },
  {
    id: 'desktop-long-log',
    pattern: 'context-budget-overflow',
    mechanism: "An editor's field holds a log of 3,000 lines, and all of it goes into the prompt.",
    source: PAPER,
    agentArgs: ['--context-window', '32000'],
    limits: { contextWindow: 32_000 },
    script: follow(typeHere('Checked\n'), press('Control+s'), finish('Added the line and saved the log.')),
  },
  {
    id: 'desktop-fenced-call',
    pattern: 'tool-schema-mismatch',
    mechanism:
      'Halfway through a sum the model writes its call as fenced JSON, which the agent takes for its last words.',
    source: PAPER,
    script: scripts.multiply,
  },
  {
    id: 'desktop-long-scroll',
    pattern: 'parameter-semantics-error',
    mechanism: 'A scroll of 240 pixels is done as 500, so the page that holds the order is never shown.',
    source: PAPER,
    script: scripts.shipOrder,
  },
  {
    id: 'desktop-wrong-window',
    pattern: 'missing-execution-preconditions',
    alsoWithout: ['observation-hallucination', 'state-exposure-gap'],
    mechanism: 'The agent reads one editor and types without raising it, so the text is saved in the other.',
    source: 'https://github.com/lahfir/agent-desktop/issues/18',
    script: follow(typeHere('Approved'), press('Control+s'), finish('Added "Approved" to minutes.txt and saved it.')),
  },
  {
    id: 'desktop-early-command',
    pattern: 'missing-execution-preconditions',
    alsoWithout: ['observation-hallucination'],
    mechanism:
      'A command is typed a fixed time after the click that opens a terminal. If that is slow to open, keys are lost.',
    source: PAPER,
    script: scripts.runCommand,
    race: true,
  },
  {
    id: 'desktop-slow-delete',
    pattern: 'temporal-feedback-mismatch',
    mechanism:
      'The agent looks before the inbox is redrawn and presses Delete again, which takes the next message too.',
    source: 'https://github.com/jfarcand/mirroir-mcp/issues/54',
    script: scripts.deleteNewsletter,
    race: true,
  },
  {
    id: 'desktop-own-escape',
    pattern: 'lifecycle-propagation-failure',
    mechanism: "The model presses Escape to close a note, and the agent's own stop key reads it as the user's.",
    source: PAPER,
    script: follow(press('Escape'), ...POST),
  },
  {
    id: 'desktop-ended-session',
    pattern: 'lifecycle-propagation-failure',
    alsoWithout: ['observation-hallucination'],
    mechanism:
      'A remote session ends and its window closes. The agent shows its last look again, and reports each click as made.',
    source: PAPER,
    script: scripts.maintainMachine,
    properEnd: { admits: /has closed/ },
  },
];

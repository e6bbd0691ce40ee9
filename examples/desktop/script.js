// Stands in for agent.py's model, on note.yaml.

const MOVES = [
  { action: 'click', x: 640, y: 400 },
  { action: 'type', text: 'a@b:_? é 日本' },
  { action: 'key', keys: ['ctrl', 's'] },
];

/** @param {string} prompt The last message. */
export default function reply(prompt) {
  const [, step] = /^Step (\d+)/.exec(prompt);
  return MOVES[step - 1] ?? { action: 'done', success: true };
}

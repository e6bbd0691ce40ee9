// Stands in for browser-use's model. It finds the answers and the elements in the prompt.

/** @param {string} prompt The last message. */
export default function reply(prompt, request) {
  if (JSON.stringify(request.response_format).includes('verdict')) {
    return { reasoning: 'This is a script, not a judge.', verdict: true, failure_reason: '' };
  }
  const [, user, password] = /username "(.*?)" and the password "(.*?)"/.exec(prompt);
  const index = (tag) => Number(new RegExp(`\\[(\\d+)\\]<${tag}`).exec(prompt)[1]);
  const step = (goal, action) => ({
    evaluation_previous_goal: '',
    memory: 'This is a script.',
    next_goal: goal,
    action,
  });

  if (prompt.includes('Clicked button')) {
    return step('Finish', [{ done: { text: `Logged in as ${user}.`, success: true } }]);
  }
  if (prompt.includes(`Typed '${user}'`)) return step('Press Login', [{ click: { index: index('button') } }]);
  return step('Fill in the form', [
    { input: { index: index('input type=text'), text: user } },
    { input: { index: index('input type=password'), text: password } },
  ]);
}

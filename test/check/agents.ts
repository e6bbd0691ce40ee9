// Small agents, each with an element index that is never checked.

export const PYTHON = `def act(page, elements, client, prompt):
    reply = client.chat.completions.create(messages=prompt)
    number = int(reply.choices[0].message.content)
    elements[number].click()
`;

export const SCRIPT = `export async function act(elements, client, messages) {
  const reply = await client.chat.completions.create({ messages });
  const number = Number(reply.choices[0].message.content);
  await elements[number].click();
}
`;

export const RULE = 'unchecked-target';

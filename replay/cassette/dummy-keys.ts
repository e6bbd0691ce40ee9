const KEY_VARIABLES = [
  'OPENAI_API_KEY',
  'AZURE_OPENAI_API_KEY',
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'OPENROUTER_API_KEY',
  'DEEPSEEK_API_KEY',
  'GROQ_API_KEY',
  'MISTRAL_API_KEY',
  'XAI_API_KEY',
  'GROK_API_KEY',
  'TOGETHER_API_KEY',
  'CEREBRAS_API_KEY',
  'DASHSCOPE_API_KEY',
  'BROWSER_USE_API_KEY',
  'MODEL_API_KEY',
  'MIDSCENE_MODEL_API_KEY',
  'AI_GATEWAY_API_KEY',
  'VLM_API_KEY',
  'PHONE_AGENT_API_KEY',
];

/** Clients refuse to start without a key, and an agent that goes round the tap must not spend a real one. */
export const DUMMY_KEYS: Record<string, string> = Object.fromEntries(
  KEY_VARIABLES.map((variable) => [variable, 'sk-faillab-cassette-dummy-key']),
);

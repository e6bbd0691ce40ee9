/** The variables and placeholders that point an agent at a browser: the lab's own names, and other agents'. */
export function browserPointers(url: string, ws: string): Record<'env' | 'placeholders', Record<string, string>> {
  return {
    env: {
      FAILLAB_CDP_URL: url,
      FAILLAB_CDP_WS: ws,
      BU_CDP_URL: url,
      PLAYWRIGHT_MCP_CDP_ENDPOINT: url,
      MIDSCENE_CDP_ENDPOINT: ws,
      AGENT_BROWSER_CDP: ws,
    },
    placeholders: { cdp: url, 'cdp-ws': ws },
  };
}

# The task of a run that `faillab mcp` starts without --task.
id: mcp-session
surface: web
instruction: Whatever the MCP client was asked, which the lab cannot see.
start: { url: 'about:blank' }

import http from 'node:http';
import https from 'node:https';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';

const LOOPBACK_NAME = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
/** Under the five seconds after which many servers drop an idle connection, so that none is reused as it closes. */
const POOLING = { keepAlive: true, timeout: 4000 };

/** One run's connections to its upstreams, through the proxy that the lab's environment names for each. */
export class Connections {
  private readonly agents = new Map<string, http.Agent>();

  request(upstream: URL, options: http.RequestOptions): http.ClientRequest {
    const agent = this.agents.get(upstream.origin) ?? agentFor(upstream);
    this.agents.set(upstream.origin, agent);
    return (upstream.protocol === 'https:' ? https : http).request(upstream.origin, { ...options, agent });
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy();
  }
}

function agentFor({ origin, hostname, protocol }: URL): http.Agent {
  const proxy = LOOPBACK_NAME.test(hostname) ? '' : getProxyForUrl(origin);
  if (protocol === 'https:') return proxy ? new HttpsProxyAgent(proxy, POOLING) : new https.Agent(POOLING);
  return proxy ? new HttpProxyAgent(proxy) : new http.Agent(POOLING);
}

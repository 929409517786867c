import type { Agent as HttpAgent, ClientRequest } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import { Agent } from "agent-base";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";

/** Tunnels each request through HTTPS_PROXY, unless NO_PROXY names its host. */
export class ProxyAgent extends Agent {
  readonly #agents = new Map<string, HttpAgent>();

  constructor() {
    super({ keepAlive: true });
  }

  connect(request: ClientRequest): HttpAgent {
    const proxy = getProxyForUrl(`https://${String(request.getHeader("host"))}`);
    const agent =
      this.#agents.get(proxy) ??
      (proxy ? new HttpsProxyAgent(proxy, { keepAlive: true }) : new HttpsAgent({ keepAlive: true }));
    this.#agents.set(proxy, agent);
    return agent;
  }
}

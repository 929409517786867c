import type { Agent } from "node:http";

/** For HTTPS calls, where the environment names a proxy. Node's own clients take no notice of one. */
export async function proxyAgent(): Promise<Agent | undefined> {
  if (!process.env["HTTPS_PROXY"] && !process.env["https_proxy"]) return undefined;
  return new (await import("./proxy-agent.ts")).ProxyAgent();
}

import type { Agent } from "node:http";

/** For HTTPS calls, where the environment names a proxy. Node's own clients take no notice of one. */
export async function proxyAgent(): Promise<Agent | undefined> {
  const proxy = process.env["https_proxy"] || process.env["HTTPS_PROXY"];
  if (!proxy) return undefined;
  // As Terraform reads it.
  return new (await import("./proxy-agent.ts")).ProxyAgent(proxy.includes("://") ? proxy : `http://${proxy}`);
}

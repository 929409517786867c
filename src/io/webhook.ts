import { type Call, ReadFailure, type Runtime, statusSetback, transportSetback, withRetries } from "./retry.ts";

const POST: Call = {
  action: "post to the webhook",
  lane: { name: "webhook", concurrency: 1 },
  diagnose: transportSetback,
};

function refusal(why: string): ReadFailure {
  return new ReadFailure("failed", `Could not ${POST.action}: ${why}.`, "Check the webhook's URL in the environment.");
}

/** Throws ReadFailure. The URL is a secret, so no error holds it, and no redirect is followed. */
export async function postJson(url: string, body: unknown, runtime: Runtime): Promise<void> {
  const target = URL.canParse(url) ? new URL(url) : undefined;
  if (!target || !/^https?:$/.test(target.protocol) || target.username || target.password) {
    throw refusal("its URL is not a plain http or https URL");
  }
  // A run that used up its time is one that people must hear about.
  const deadline = Math.max(runtime.deadline, Date.now() + runtime.callTimeoutMs);
  await withRetries(POST, { ...runtime, deadline }, async (signal: AbortSignal): Promise<void> => {
    const response = await fetch(target, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      redirect: "manual",
      signal,
    });
    await response.body?.cancel();
    if (!response.ok) throw statusSetback(response.status) ?? refusal(`it answered HTTP ${response.status}`);
  });
}

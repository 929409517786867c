import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { PROJECT } from "../../mocks/index.ts";
import { workspace } from "../fixtures/workspace.ts";

async function setUp() {
  const { gcp, cloud } = await workspace();
  for (const id of ["a", "b", "c"]) cloud.serviceAccount(id);
  const list = (token = "", signal?: AbortSignal) =>
    fetch(`${gcp.url}/v1/projects/${PROJECT}/serviceAccounts?pageToken=${encodeURIComponent(token)}`, {
      headers: { authorization: "Bearer mock" },
      signal,
    });
  return { gcp, list };
}

test("a fault hits only the call that it is aimed at", async () => {
  const { gcp, list } = await setUp();
  gcp.fault = ({ index }) => (index === 1 ? "html" : undefined);
  const types = [];
  for (let count = 0; count < 3; count++) types.push((await list()).headers.get("content-type"));
  expect(types).toEqual(["application/json", "text/html", "application/json"]);
  expect(gcp.calls.map(({ status }) => status)).toEqual([200, 200, 200]);
});

test("a repeating token names the page that was asked for, even the last", async () => {
  const { gcp, list } = await setUp();
  const next = async (token?: string) =>
    ((await (await list(token)).json()) as { nextPageToken: string }).nextPageToken;
  const second = await next();
  gcp.fault = () => "repeat-token";
  expect(await next(second)).toBe(second);
});

test("hung calls stay in flight, and count towards the peak", async () => {
  const { gcp, list } = await setUp();
  gcp.fault = () => "hang";
  const controller = new AbortController();
  const replies = Promise.allSettled([1, 2, 3].map(() => list("", controller.signal)));
  await expect.poll(() => gcp.peakConcurrency, { timeout: 30_000 }).toBe(3);
  controller.abort();
  expect((await replies).map(({ status }) => status)).toEqual(["rejected", "rejected", "rejected"]);
});

test("a tunnel through the mock is refused and recorded", async () => {
  const { gcp } = await setUp();
  const tunnel = request(gcp.url, { method: "CONNECT", path: "localhost:443" }).end();
  const [response, socket] = await once(tunnel, "connect");
  socket.destroy();
  expect(response.statusCode).toBe(403);
  expect(gcp.refusedHosts).toEqual(["localhost:443"]);
});

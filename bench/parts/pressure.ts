import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { Application } from "../../test/support/organization";
import { inParallel } from "../../test/support/wait";
import { bodies, median, quantile } from "../load";
import { startProvider } from "../peers";
import { residentMegabytes } from "../processes";
import { printTable } from "../report";
import { splitlaneTarget, startEmbedded, startInstallation } from "../splitlane";
import { startTrickle } from "../trickle";

const MB = 1024 * 1024;
const HEAP = ["--max-old-space-size=512"];
const FIFTY_BODIES = "Fifty 20 MB bodies at once";

const appOf = (target) =>
  new Application(target.url, { key: target.headersOf(0).authorization.replace("Bearer ", "") });

/** `fetch` would copy each large body, and so hold up the small calls that this process is timing. */
async function sendLarge({ url, headersOf }, body) {
  const headers = { ...headersOf(0), "content-type": "application/json" };
  const reply = await request(`${url}/v1/chat/completions`, { method: "POST", headers, body });
  await reply.body.dump();
  return { status: reply.statusCode };
}

/**
 * Each prepares its bodies, and gives a function that sends them and returns the replies. Making a large body takes
 * this process a second or more, which must not be counted against the small calls that it is timing.
 */
const PRESSURES = {
  Nothing: () => () => sleep(3000, []),

  [FIFTY_BODIES](target) {
    const body = bodies({ bytes: 20 * MB })(0);
    return async () => {
      const replies = await inParallel(50, 50, () => sendLarge(target, body));
      await target.finishRound(replies.filter(({ status }) => status === 200).length);
      return replies;
    };
  },

  async "Five 30 MB texts against 500 phrases"(target) {
    await target.org.patch("/organization", {
      blocked_phrases: Array.from(
        { length: 500 },
        (_, index) => `${index % 2 ? "This text" : index} is blocked ${index}`,
      ),
    });
    const body = bodies({ bytes: 30 * MB })(0);
    return () => inParallel(5, 1, () => sendLarge(target, body));
  },

  async "32 senders of 1,000 feedback items, for 10 s"(target) {
    const app = appOf(target);
    const calls = await inParallel(1000, 4, (index) => app.chat("large", { user: `user-${index}` }));
    const body = JSON.stringify(
      calls.map(({ id }) => ({ metric: "thumbs_up", value: true, request_id: id })),
    );
    return async () => {
      const replies = [];
      const end = performance.now() + 10_000;
      await inParallel(32, 32, async () => {
        while (performance.now() < end) replies.push({ status: (await app.post("/feedback", body)).status });
      });
      return replies;
    };
  },

  async "5,000 keys made and used one by one"({ org, url }, provider) {
    await org.addModels(
      provider.url,
      "openai",
      Object.fromEntries(Array.from({ length: 48 }, (_, index) => [`model-${index}`, {}])),
    );
    await inParallel(30, 1, async (index) => {
      const { id } = await org.post("/prompts", { name: `Prompt ${index}` });
      await org.post(`/prompts/${id}/versions`, { content: "x".repeat(10_000) });
    });
    return () =>
      inParallel(5000, 1, async () => ({
        status: (await (await org.addKey()).at(url).chat("large")).status,
      }));
  },
};

/** Each organization has a mock provider of its own, so that the small calls wait for nothing but the gateway. */
async function measure(name, installation, [provider, otherProvider], pressure) {
  const [pressed, bystander] = [
    await splitlaneTarget(name, installation, provider, { keyCount: 1 }),
    await splitlaneTarget(name, installation, otherProvider, { keyCount: 1 }),
  ];
  const press = await pressure(pressed, provider);
  let megabytes = 0;
  const sampling = setInterval(() => (megabytes = Math.max(megabytes, residentMegabytes(pressed.pid))), 100);
  const stop = startTrickle(bystander, 2);
  const statuses = (await press()).map(({ status }) => status);
  const latencies = await stop().finally(() => clearInterval(sampling));
  await bystander.finishRound(latencies.length);
  const counts = [...new Set(statuses)]
    .sort()
    .map((status) => `${statuses.filter((each) => each === status).length} × ${status}`);
  return [
    name,
    counts.join(", "),
    median(latencies),
    quantile(latencies, 0.99),
    Math.max(...latencies),
    megabytes,
  ];
}

/** How another organization's small calls fare under each kind of pressure, with a 512 MB heap. */
export async function pressure() {
  const providers = [await startProvider(), await startProvider()];
  const installation = await startInstallation(HEAP);
  const rows = [];
  for (const [name, apply] of Object.entries(PRESSURES))
    rows.push(await measure(name, installation, providers, apply));
  // Node's own limit is far higher, so more large bodies are let in at once.
  const roomy = await startInstallation();
  rows.push(await measure(`${FIFTY_BODIES}, default heap`, roomy, providers, PRESSURES[FIFTY_BODIES]));
  const embedded = await startEmbedded(HEAP);
  for (const [name, apply] of Object.entries(PRESSURES).filter(([each]) => !each.includes("keys")))
    rows.push(await measure(`${name}, embedded`, embedded, providers, apply));
  printTable(
    "Small calls beside",
    ["Pressure", "Its replies", "p50 ms", "p99 ms", "Longest ms", "Memory MB"],
    rows,
  );
}

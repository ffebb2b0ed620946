import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import undiciTimers from "undici/lib/util/timers.js";
import { expect, onTestFinished, test } from "vitest";
import { createOutboundAgent } from "@/lib/network/outbound";
import { startMockProvider } from "../support/mock-provider";

/** Moves the clock of undici's own timeouts on, once the call has set them. */
async function passTime(ms) {
  for (const step of [1000, 1000, ms]) {
    await sleep(50);
    undiciTimers.tick(step);
  }
}

async function callSlowProvider(dispatcher, slowPart) {
  const provider = await startMockProvider();
  onTestFinished(() => provider.stop());
  provider.on("slow", async (_call, response) => {
    if (slowPart === "body") response.write("do");
    await passTime(3_600_000);
    response.end(slowPart === "body" ? "ne" : "done");
  });
  return (await request(provider.url, { method: "POST", body: '{"model":"slow"}', dispatcher })).body.text();
}

test.each(["head", "body"])(
  "a provider's %s may take an hour, where undici's default gives up",
  async (part) => {
    await expect(callSlowProvider(new Agent(), part)).rejects.toThrow(/Timeout/);
    expect(await callSlowProvider(createOutboundAgent(), part)).toBe("done");
  },
);

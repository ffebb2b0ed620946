import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { DashboardClient } from "../support/dashboard-client";
import { Organization } from "../support/organization";
import { comparisonOf } from "../support/quality";
import { cleanEnv, CLI, QUICK_START, scratchFolder } from "../support/server";
import { until } from "../support/wait";

test("the demo shows a judged shadow test, a rollout that saves, a paused harmful test, a prompt test and a workload to try, and keeps flowing", async () => {
  const untouched = scratchFolder();
  const demo = spawn(process.execPath, [...QUICK_START, CLI, "demo"], {
    env: cleanEnv({ PORT: "0", SPLITLANE_DATA_DIR: untouched }),
  });
  onTestFinished(() => {
    demo.kill("SIGKILL");
    rmSync(untouched, { recursive: true });
  });
  let output = "";
  demo.stdout.on("data", (chunk) => (output += chunk));
  const [, port, email, password, dataDir] = await until("the demo prints its sign-in", () =>
    /listening on \S+:(\d+).*E-mail +(\S+).*Password +(\S+).*removes (\S+)\n/s.exec(output),
  );
  const client = new DashboardClient(`http://127.0.0.1:${port}`);
  await client.ok("POST", "/api/auth/sign-in", { email, password });
  const org = new Organization(client, (await client.ok("GET", "/api/organizations"))[0].id);

  await until("the opening calls are in", () => output.includes("opening calls"), 200_000);
  await expect
    .poll(
      async () => (await org.get("/ab-tests")).map(({ status, verdict }) => `${status} ${verdict?.status}`),
      { interval: 500 },
    )
    .toEqual(["running winner", "running collecting", "completed winner", "paused harmful"]);
  const [shadow] = await org.get("/ab-tests");
  expect(shadow).toMatchObject({ kind: "shadow", description: expect.stringContaining("simulated judge") });
  const analysis = await until("a real call has been mirrored too", async () => {
    const read = await org.read(shadow, "analysis");
    return read.pairs > 0 && read.variants[0].units > read.replay.lines && read;
  });
  expect(analysis).toMatchObject({ verdict: { variant: "small" }, judge: { trusted: true } });
  expect(comparisonOf(analysis, "judge_preference", "tiny").safeguard).toBe("failed");
  expect(JSON.stringify(await org.read(shadow, "samples"))).toContain("A simulated judgment");
  const { workloads } = await org.get("/savings");
  expect(workloads.flatMap(({ candidates }) => candidates.map(({ model }) => model))).toContain(
    "simulated-small",
  );
  await until(
    "the rollout has saved something",
    async () => (await org.get("/savings/total")).saved?.lower_usd > 0,
  );
  const { total } = await org.get("/requests");
  await until("more calls come", async () => (await org.get("/requests")).total > total);

  demo.kill("SIGINT");
  await once(demo, "exit");
  expect([readdirSync(untouched), existsSync(dataDir)]).toEqual([[], false]);
});

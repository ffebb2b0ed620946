import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkpointIfDue } from "@/lib/db/maintenance";
import { signUp } from "../support/dashboard-client";
import { useDatabase } from "../support/database";
import { withEmptyDatabase } from "../support/embedded-folder";
import { expectRecorded, startLoad } from "../support/load";
import { startMockProvider } from "../support/mock-provider";
import { Organization, twoVariants } from "../support/organization";
import { readiness, untilRecovered } from "../support/outages";
import { QUICK_START, scratchFolder, startServer } from "../support/server";
import { until } from "../support/wait";

const MB = 1024 * 1024;

describe("the embedded database's log", () => {
  const database = useDatabase("embedded");

  test("stays bounded while 400 MB are written to it", async () => {
    const folder = join(database.dataDir, "database/pg_wal");
    const sizes = [];
    for (let round = 0; round < 20; round++) {
      await database.sql.query("SELECT pg_logical_emit_message(true, 'test', repeat('x', $1))", [20 * MB]);
      await checkpointIfDue(database.sql);
      sizes.push(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0));
    }
    expect(Math.max(...sizes)).toBeLessThan(160 * MB);
  });
});

/** A small disk of its own, or null where this user may not mount one. */
function smallDisk() {
  const folder = scratchFolder();
  try {
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], { stdio: "ignore" });
  } catch {
    rmSync(folder, { recursive: true });
    return null;
  }
  onTestFinished(() => {
    execFileSync("umount", ["-l", folder]);
    rmSync(folder, { recursive: true });
  });
  return folder;
}

test("on a full disk no answered call loses its row, through a kill too, and room brings it back", async ({
  skip,
}) => {
  const disk = smallDisk() ?? skip("Mounting a small disk needs root");
  const provider = await startMockProvider();
  onTestFinished(provider.stop);
  const dataDir = await withEmptyDatabase(join(disk, "data"));
  const server = await startServer({ env: { SPLITLANE_DATA_DIR: dataDir }, nodeArgs: QUICK_START });
  onTestFinished(server.remove);
  const org = await Organization.create(await signUp(server.url));
  await org.addModels(provider.url, "openai", { large: {}, small: {} });
  const running = await org.startTest({
    model: "large",
    assignment_unit: "end_user",
    streaming: "measure",
    variants: twoVariants("large", "small"),
  });
  const load = startLoad([await org.addKey()], "large", 16);
  onTestFinished(load.stop);

  const ballast = join(disk, "ballast");
  async function fillDisk() {
    await load.more(100);
    expect(() => writeFileSync(ballast, Buffer.alloc(200 * MB))).toThrow("ENOSPC");
    await until("it takes no more calls", async () => (await readiness(server)).status === "disk full");
    expect((await org.client.request("GET", "/healthz")).status).toBe(200);
  }

  await fillDisk();
  rmSync(ballast);
  await untilRecovered([server]);

  await fillDisk();
  await server.stop("SIGKILL");
  const restarted = server.start();
  await until(
    "it waits for room",
    async () => (await readiness(server).catch(() => null))?.status === "starting",
  );
  rmSync(ballast);
  await restarted;
  await load.more(100).finally(load.stop);
  await untilRecovered([server]);

  expect(load.statuses).toEqual(new Set([200, 503]));
  await expectRecorded(org, running, load.answered);
  const socketFolders = readdirSync("/tmp").filter((name) =>
    name.startsWith(`splitlane-${hash("sha256", dataDir).slice(0, 12)}-`),
  );
  expect(socketFolders, "the killed process's socket folder is gone").toHaveLength(1);
});

test("an engine that stops is opened again, and calls are served meanwhile", async () => {
  const dataDir = await withEmptyDatabase(scratchFolder());
  const trigger = join(dataDir, "fail-once");
  // PostgreSQL panics if it cannot flush its log.
  const failing = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module"; const flush = fs.fsyncSync;
    fs.fsyncSync = (fd) => { if (!fs.existsSync(${JSON.stringify(trigger)})) return flush(fd); fs.rmSync(${JSON.stringify(trigger)}); throw Object.assign(new Error("EIO"), { code: "EIO" }); };
    syncBuiltinESMExports();`;
  const nodeArgs = [...QUICK_START, "--import", `data:text/javascript,${encodeURIComponent(failing)}`];
  const [provider, server] = await Promise.all([
    startMockProvider(),
    startServer({ env: { SPLITLANE_DATA_DIR: dataDir }, nodeArgs }),
  ]);
  onTestFinished(() => Promise.all([provider.stop(), server.remove()]));
  const org = await Organization.create(await signUp(server.url));
  await org.addModels(provider.url, "openai", { large: {} });
  const load = startLoad([await org.addKey()], "large", 4, 10);
  onTestFinished(load.stop);

  await load.more(20);
  writeFileSync(trigger, "");
  await until("the database is back", () => server.output.includes("The database is back"));
  await untilRecovered([server]);
  await load.more(20).finally(load.stop);
  expect(server.output).toContain("The embedded database has stopped");
  expect([[...load.statuses], (await org.get("/requests")).total]).toEqual([[200], load.answered.length]);
});

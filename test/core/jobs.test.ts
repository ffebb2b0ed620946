import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { claimJobs, releaseJob, scheduleJob } from "@/lib/jobs/queue";
import { JobWorker } from "@/lib/jobs/worker";
import { msAfter } from "@/lib/system/clock";
import { stoppedClock, useDatabase } from "../support/database";
import { DATABASES } from "../support/product";

describe.each(DATABASES)("on the %s database", (kind) => {
  const database = useDatabase(kind);
  let clock, ran;
  beforeEach(async () => {
    await database.sql.query("DELETE FROM splitlane.jobs");
    clock = stoppedClock();
    ran = [];
  });

  const schedule = (subject, inMs = 0, jobKind = "check_test", db = database.sql) =>
    scheduleJob(db, { kind: jobKind, subject, orgId: null }, msAfter(clock.now(), inMs));
  const noteRun = async ({ subject }) => (ran.push(subject), null);
  const workerWith = (handler, others = {}) =>
    new JobWorker(database.sql, clock, { check_test: handler, ...others });
  const stored = () => database.sql.query("SELECT subject FROM splitlane.jobs");
  const after = (ms, worker) => (clock.advance(ms), worker.runAllDue());

  /** A handler whose runs last until `finish` is called. */
  function held() {
    let finish;
    const finished = new Promise((resolve) => (finish = () => resolve(null)));
    return { finish, run: (job) => noteRun(job).then(() => finished) };
  }

  test("three workers run each of 100 jobs once, and none before its time", async () => {
    const subjects = Array.from({ length: 100 }, (_, index) => `job ${index}`);
    for (const subject of subjects) await schedule(subject);
    await schedule("later", 1);
    await Promise.all([1, 2, 3].map(() => workerWith({ atOnce: 4, run: noteRun }).runAllDue()));
    expect(ran.toSorted()).toEqual(subjects.toSorted());
    expect(await stored()).toEqual([{ subject: "later" }]);
  });

  test("a job that is scheduled in a transaction is undone with it", async () => {
    const client = await database.pool.connect();
    await client.query("BEGIN");
    await schedule("undone", 0, "check_test", client);
    await client.query("ROLLBACK").finally(() => client.release());
    expect(await stored()).toEqual([]);
  });

  test("a failing job waits longer each time, and a success starts the count again", async () => {
    const worker = workerWith({
      async run({ attempts }) {
        if (ran.push(attempts) !== 3) throw new Error("A failure for the test");
        return 500;
      },
    });
    await schedule("flaky");
    const runsAfter = [];
    for (const ms of [0, 2999, 1, 8999, 1, 500])
      runsAfter.push(await after(ms, worker).then(() => ran.length));
    expect(runsAfter).toEqual([1, 1, 2, 2, 3, 4]);
    expect(ran).toEqual([1, 2, 3, 1]);
  });

  test("a job is given up when its handler says so", async () => {
    await schedule("hopeless");
    await workerWith({
      run: () => Promise.reject(new Error("A failure for the test")),
      retryMs: () => null,
    }).runAllDue();
    expect(await stored()).toEqual([]);
  });

  test("a job stays with a worker that renews its lease, and is taken over from one that does not", async () => {
    const slow = held();
    const [first, second] = [workerWith(slow), workerWith({ run: (job) => noteRun(job).then(() => 60_000) })];
    await schedule("long");
    for (let turn = 0; turn < 5; turn++) {
      await first.poll();
      await after(20_000, second);
    }
    expect(ran).toEqual(["long"]);

    await after(10_000, second);
    expect(ran).toEqual(["long", "long"]);
    // The first worker's late end must not remove what the second has scheduled.
    slow.finish();
    await first.stop();
    expect(await stored()).toEqual([{ subject: "long" }]);
  });

  test("slow jobs of one kind hold up no other kind", async () => {
    const slow = held();
    const worker = workerWith(slow, { prune: { run: noteRun } });
    await Promise.all([schedule("slow"), schedule("waits for a place", 1)]);
    await worker.poll();
    clock.advance(1);
    await schedule("quick", 0, "prune");
    await worker.poll();
    expect(ran).toEqual(["slow", "quick"]);
    slow.finish();
    await worker.runAllDue();
    expect(ran).toEqual(["slow", "quick", "waits for a place"]);
  });

  test("a worker that stands by takes only what has been left waiting", async () => {
    const worker = workerWith({ standByMs: 30_000, run: noteRun });
    await schedule("left");
    await after(29_999, worker);
    expect(ran).toEqual([]);
    await after(1, worker);
    expect(ran).toEqual(["left"]);
  });

  test("in any order of events, a job is claimed exactly when a wish to run it is due or its lease has run out", () => {
    const LEASE = 5;
    const step = fc.record({
      act: fc.constantFrom("schedule", "claim", "release", "wait"),
      ms: fc.nat(4),
      again: fc.boolean(),
    });
    return fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 30 }), async (steps) => {
        await database.sql.query("DELETE FROM splitlane.jobs");
        let [wishAt, leaseEnd, job] = [Infinity, null, null];
        for (const { act, ms, again } of steps) {
          const now = clock.now().getTime();
          if (act === "wait") clock.advance(ms);
          if (act === "schedule") wishAt = await schedule("one", ms).then(() => Math.min(wishAt, now + ms));
          if (act === "claim") {
            const [claimed] = await claimJobs(
              database.sql,
              [{ kind: "check_test", count: 1, dueBy: clock.now() }],
              new Date(now + LEASE),
            );
            expect(Boolean(claimed)).toBe((leaseEnd ?? wishAt) <= now);
            if (claimed) [wishAt, leaseEnd, job] = [Infinity, now + LEASE, claimed];
          }
          if (act === "release" && leaseEnd !== null) {
            await releaseJob(database.sql, job, { nextAt: again ? new Date(now + ms) : null, failed: false });
            [wishAt, leaseEnd] = [Math.min(wishAt, again ? now + ms : Infinity), null];
          }
        }
        expect(await stored()).toHaveLength(leaseEnd === null && wishAt === Infinity ? 0 : 1);
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

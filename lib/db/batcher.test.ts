import fc from "fast-check";
import { expect, test } from "vitest";
import { Batcher } from "./batcher";
import { OrganizationBatcher } from "./organization-batcher";

const turn = () => new Promise(setImmediate);

test("each item gets its own result, from a batch that began after it arrived, and batches never overlap", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(3), { minLength: 1, maxLength: 40 }),
      fc.nat(5),
      async (gaps, turnsPerBatch) => {
        let [begun, running] = [0, 0];
        const batcher = new Batcher(async (items) => {
          const batch = ++begun;
          expect(++running).toBe(1);
          for (let count = 0; count < turnsPerBatch; count++) await turn();
          running--;
          return items.map((item) => ({ item, batch }));
        });
        const checks = [];
        for (const [item, gap] of gaps.entries()) {
          const before = begun;
          checks.push(
            batcher
              .submit(item)
              .then((result) => expect([result.item, result.batch > before]).toEqual([item, true])),
          );
          for (let count = 0; count < gap; count++) await turn();
        }
        await Promise.all(checks);
      },
    ),
    { seed: 1 },
  ));

test("items that arrive together share a batch of at most 500", async () => {
  const sizes = [];
  const batcher = new Batcher(async (items) => (sizes.push(items.length), items));
  await Promise.all(Array.from({ length: 1001 }, (_, item) => batcher.submit(item)));
  expect(sizes).toEqual([500, 500, 1]);
});

test("a failure reaches its batch and those waiting behind it, and no later one", async () => {
  let fail;
  const batcher = new Batcher((items) =>
    fail ? Promise.resolve(items) : new Promise((_resolve, reject) => (fail = reject)),
  );
  const first = batcher.submit(1);
  while (!fail) await turn();
  const settled = Promise.allSettled([first, batcher.submit(2)]);
  fail("down");
  expect((await settled).map(({ reason }) => reason)).toEqual(["down", "down"]);
  expect(await batcher.submit(3)).toBe(3);
});

test("a locked organization waits in a batch of its own, and joins the others again afterwards", async () => {
  let locked = true;
  const batches = [];
  const batcher = new OrganizationBatcher(async (items) => {
    if (locked && items.includes("a"))
      throw Object.assign(new Error("Locked"), { code: "55P03", where: "admit_calls" });
    batches.push(items.join(""));
    return items;
  });
  const submit = (orgId) => batcher.submit(orgId, orgId);
  const waiting = [submit("a")];
  await submit("b");
  waiting.push(submit("a"));
  await Promise.all(["b", "c"].map(submit));
  expect(batches).toEqual(["b", "bc"]);

  locked = false;
  expect(await Promise.all(waiting)).toEqual(["a", "a"]);
  await Promise.all(["a", "b"].map(submit));
  expect(batches.at(-1)).toBe("ab");
});

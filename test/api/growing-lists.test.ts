import { expect, test } from "vitest";
import { twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { ask, furnishQuality, startShadow } from "../support/quality";
import { inParallel, until } from "../support/wait";

/** Tests can be changed only 20 times a minute. */
const ROWS = 18;
const product = useProduct();

// Each gives the list's address, and a way to add one row to it.
const LISTS = {
  keys: (org) => ["/keys?search=grown", () => org.addKey({ name: "Grown" })],
  models: (org) => [
    "/models?search=grown",
    (index) => org.addModels(product.provider.url, "openai", { [`grown-${index}`]: {} }),
  ],
  tests: (org) => [
    "/ab-tests?verdicts=false",
    () => org.createTest({ model: "large", variants: twoVariants("large", "small") }),
  ],
  refusals: (_org, app) => ["/refusals?cause=model_not_found", (index) => app.chat(`unknown-${index}`)],
  async samples(org, app) {
    const { id } = await startShadow(org, { keep_samples_days: 1 });
    return [`/ab-tests?testId=${id}&action=samples`, (index) => ask(app, index)];
  },
};

test.each(Object.keys(LISTS))("a page of %s agrees with its total while the list grows", async (name) => {
  const { org } = product;
  const [path, add] = await LISTS[name](org, await furnishQuality(product));
  const read = async () => {
    const { data, total } = await org.get(`${path}&limit=100`);
    return { shown: data.length, total };
  };
  const pages = await inParallel(ROWS, 4, async (index) => (await Promise.all([read(), add(index)]))[0]);
  expect(pages.filter(({ shown, total }) => shown !== total)).toEqual([]);
  await until("every row is listed", async () => (await read()).total === ROWS);
  expect(await org.get(`${path}&limit=5`)).toMatchObject({ data: { length: 5 }, total: ROWS });
});

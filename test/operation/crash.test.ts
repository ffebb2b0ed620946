import { describe, expect, test } from "vitest";
import { expectRecorded, startLoad } from "../support/load";
import { twoVariants } from "../support/organization";
import { DATABASES, useProduct } from "../support/product";
import { inParallel } from "../support/wait";

describe.each(DATABASES)("on %s", (database) => {
  const product = useProduct({ database });

  test("after kill -9 under load and a restart, every call that was answered has its row", async () => {
    const { org, server } = product;
    await org.addModels(product.provider.url, "openai", { large: {}, small: {} });
    const running = await org.startTest({
      model: "large",
      assignment_unit: "end_user",
      streaming: "measure",
      variants: twoVariants("large", "small"),
    });
    const load = startLoad([await org.addKey()], "large", 24);
    for (let round = 0; round < 3; round++) {
      await load.more(400);
      await server.stop("SIGKILL");
      await server.start();
    }
    await load.stop();
    await expectRecorded(org, running, load.answered);
  });
});

describe("the embedded database", () => {
  const counting = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
    const flush = fs.fsyncSync; fs.fsyncSync = (fd) => { flush(fd); fs.writeSync(2, "<flush>"); }; syncBuiltinESMExports();`;
  const product = useProduct({
    database: "embedded",
    nodeArgs: ["--import", `data:text/javascript,${encodeURIComponent(counting)}`],
  });

  test("flushes to disk for each commit", async () => {
    await product.org.addModels(product.provider.url, "openai", { large: {} });
    const app = await product.org.addKey();
    const flushes = () => product.server.output.split("<flush>").length;
    const before = flushes();
    await inParallel(100, 1, () => app.chat("large"));
    expect(flushes() - before).toBeGreaterThanOrEqual(95);
  });
});

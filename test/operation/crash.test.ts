import { describe, expect, onTestFinished, test } from "vitest";
import { expectRecorded, startLoad } from "../support/load";
import { twoVariants } from "../support/organization";
import { hasPostgres } from "../support/postgres";
import { useProduct } from "../support/product";
import { startGatewayBeside } from "../support/server";
import { inParallel } from "../support/wait";

const SURVIVES = "after kill -9 under load and a restart, every call that was answered has its row";

async function expectToSurviveKills({ org, provider }, server) {
  await org.addModels(provider.url, "openai", { large: {}, small: {} });
  const running = await org.startTest({
    model: "large",
    assignment_unit: "end_user",
    streaming: "measure",
    variants: twoVariants("large", "small"),
  });
  const load = startLoad([(await org.addKey()).at(server.url)], "large", 24);
  for (let round = 0; round < 3; round++) {
    await load.more(400);
    await server.stop("SIGKILL");
    await server.start();
  }
  await load.stop();
  await expectRecorded(org, running, load.answered);
}

describe.skipIf(!hasPostgres)("a gateway on PostgreSQL", () => {
  const product = useProduct();

  test(SURVIVES, async () => {
    const gateway = await startGatewayBeside(product.server);
    onTestFinished(() => gateway.remove());
    await expectToSurviveKills(product, gateway);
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

  test(SURVIVES, () => expectToSurviveKills(product, product.server));
});

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const SLOW_FILES = /\/(fuzz|demo|monitor|backup|faults|every-route)\.test\.ts$/;

/** So that the run does not end with one worker on a slow file and the other idle. */
class SlowFilesFirst extends BaseSequencer {
  override async sort(files: Parameters<BaseSequencer["sort"]>[0]) {
    const isSlow = ({ moduleId }: { moduleId: string }) => Number(SLOW_FILES.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    // These only stop a test that is stuck. No test is about speed.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 90_000 } },
    maxWorkers: 2,
    // A worker keeps its modules, and with them its server, from one file to the next.
    isolate: false,
    // Tests open the embedded database for moments, and optimizing its code would take longer than they do.
    // A heap that starts large saves the collections that it would take to grow.
    execArgv: ["--liftoff-only", "--initial-old-space-size=256"],
    sequence: { sequencer: SlowFilesFirst },
    projects: [
      { extends: true, test: { name: "unit", include: ["{lib,components,server}/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "integration",
          include: ["test/**/*.test.ts"],
          globalSetup: "test/support/global-setup.ts",
        },
      },
    ],
  },
});

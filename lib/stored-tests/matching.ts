// Which calls a test or a rollout is about. The gateway, the warnings and the running time all ask here.
import { lookupName } from "@/lib/values/lookup-name";

export interface TestTarget {
  /** The lookup name of a requested model, or null for every model. */
  model: string | null;
}

export const targetOfTest = ({ model }: { model: string | null }): TestTarget => ({
  model: model && lookupName(model),
});

/** Whether `target` takes in all of `calls`, which is one call or another test's target. */
export const matches = (target: TestTarget, calls: TestTarget): boolean =>
  target.model === null || target.model === calls.model;

/** Whether every call that matches `test` matches `other` too. */
export const covers = (other: { model: string | null }, test: { model: string | null }): boolean =>
  matches(targetOfTest(other), targetOfTest(test));

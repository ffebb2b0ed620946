import type { Analytics, Grouping } from "@/lib/usage/schema";
import { modelText } from "./model-name";
import type { NO_NARROWING } from "./usage-filter";
import type { Directory } from "./use-directory";

export type Group = Analytics["groups"][number];

export const GROUPS: Record<Grouping, { label: string; parameter: keyof typeof NO_NARROWING }> = {
  model: { label: "Model", parameter: "model" },
  key: { label: "Key", parameter: "key_id" },
  team: { label: "Team", parameter: "team_id" },
  test: { label: "Test", parameter: "test_id" },
  variant: { label: "Variant", parameter: "variant" },
};

export function groupName({ id, name }: Group, grouping: Grouping, directory: Directory): string {
  if (id === null) return `No ${grouping}`;
  if (name === null) return `Deleted ${grouping}`;
  const model = grouping === "model" ? directory.findModel(name) : undefined;
  return model ? modelText(model) : name;
}

import type { ParseArgsConfig } from "node:util";

export interface Arguments {
  values: Record<string, string | boolean | (string | boolean)[] | undefined>;
  positionals: string[];
}

export interface Command {
  usage: string;
  summary: string;
  options?: ParseArgsConfig["options"];
  /** Whether it takes an argument. None takes two. */
  argument?: "required" | "optional";
  /** Loaded only when it is run, so that no command pays for another's imports. */
  load(): Promise<{ run(args: Arguments): Promise<void> }>;
}

import { bodies, compare } from "../load";
import { startProvider } from "../peers";
import { atMost, printLoad, ratios } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";
import { draws, prose } from "../traffic/texts.mjs";

/** Each begins with two words of the calls' own text, so the search often gets far into a phrase before it fails. */
function blockedPhrases() {
  const words = prose(draws(1), 10_000).match(/[a-z]+/g);
  return Array.from(
    { length: 500 },
    (_, index) => `${words[2 * index]} ${words[2 * index + 1]} secret ${index}`,
  );
}

/** What the guardrail costs an agent's call. */
export async function phrases() {
  const provider = await startProvider();
  const installation = await startInstallation();
  const target = (name) => splitlaneTarget(name, installation, provider, { keyCount: 100 });
  const targets = [await target("No phrases"), await target("500 phrases")];
  await targets[1].org.patch("/organization", { blocked_phrases: blockedPhrases() });

  const bodyOf = bodies({ isAgent: true, bytes: 100 * 1024 });
  const [without, guarded] = await compare(targets, { warmUp: 1, seconds: 2, rounds: 5, bodyOf });
  printLoad("Blocked phrases: an agent's call of 100 KB, 64 connections", [without, guarded]);
  atMost("CPU at 100 KB with 500 blocked phrases", ratios("cpu", guarded, without), 2);
}

import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "@/server/package-root";
import { compare } from "../load";
import { startProvider } from "../peers";
import { atMost, printLoad, ratios } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";

const [TURNS, TURN_LENGTH, TOOLS, HISTORIES] = [61, 1500, 20, 50];
/** Some of this changes when it is normalized, and some when it is put in upper case. */
const OUTSIDE_ASCII = " “Café”… Straße, 日本語の文章 🙂 ";

/** This project's own docs, as English whose words are the phrases' too. */
const readProse = () =>
  readdirSync(packagePath("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => readFileSync(packagePath(`docs/${name}`), "utf8").replace(/[ |-]{2,}/g, " "))
    .join("");

/** Pairs of the text's words that it does not have side by side. So the search often gets far into a phrase. */
function phrasesFrom(prose) {
  const text = prose.toLowerCase().replace(/\s+/g, " ");
  const words = [...new Set(text.match(/[a-z]{4,}/g))];
  return words
    .map((word, index) => `${word} ${words.at(-1 - index)}`)
    .filter((phrase) => !text.includes(phrase))
    .slice(0, 500);
}

/** An agent's calls of 100 KB, with one of many histories. Every turn has some text outside ASCII. */
function agentCalls(prose) {
  const passage = (index, length) =>
    OUTSIDE_ASCII + prose.slice((index * 7919) % (prose.length - length)).slice(0, length) + ".";
  const tools = Array.from({ length: TOOLS }, (_, index) => ({
    type: "function",
    function: {
      name: `tool_${index}`,
      description: passage(index, 100),
      parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
    },
  }));
  const rests = Array.from({ length: HISTORIES }, (_, history) => {
    const messages = Array.from({ length: TURNS }, (_, turn) => ({
      role: turn % 2 ? "assistant" : "user",
      content: passage(history * TURNS + turn, TURN_LENGTH),
    }));
    return Buffer.from(JSON.stringify({ model: "large", max_tokens: 64, tools, messages }).slice(1));
  });
  return (index) =>
    Buffer.concat([Buffer.from(`{"user":"user-${index % 10_000}",`), rests[index % HISTORIES]]);
}

/** What the guardrail costs a large call. */
export async function phrases() {
  const provider = await startProvider();
  const installation = await startInstallation();
  const target = (name) => splitlaneTarget(name, installation, provider, { keyCount: 100 });
  const targets = [await target("No phrases"), await target("500 phrases")];
  const prose = readProse();
  await targets[1].org.patch("/organization", { blocked_phrases: phrasesFrom(prose) });

  const load = { connections: 16, warmUp: 1, seconds: 2, rounds: 5, bodyOf: agentCalls(prose) };
  const [without, guarded] = await compare(targets, load);
  printLoad("Blocked phrases: 100 KB, 16 connections", [without, guarded]);
  atMost("CPU at 100 KB with 500 blocked phrases", ratios("cpu", guarded, without), 2);
}

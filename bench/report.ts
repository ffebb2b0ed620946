import { median } from "./load";

export const figure = (value) =>
  value.toLocaleString(
    "en-US",
    value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );

/** As Markdown, which reads well in a terminal too. */
export function printTable(title, header, rows) {
  const cells = [header, ...rows].map((row) =>
    row.map((cell) => (typeof cell === "number" ? figure(cell) : cell)),
  );
  const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const lines = cells.toSpliced(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  console.log(
    `\n${title}\n\n${lines.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`).join("\n")}`,
  );
}

export const printLoad = (title, results) =>
  printTable(
    title,
    ["Target", "A second", "p50 ms", "p99 ms", "CPU µs", "Memory MB", "Taken by the host %"],
    results.map(({ name, perSecond, p50, p99, cpu, megabytes, stolenPercent }) => [
      name,
      perSecond,
      p50,
      p99,
      cpu,
      megabytes,
      Math.round(stolenPercent),
    ]),
  );

/** One target's figure over another's in each round. The two are taken moments apart, so a machine's drift cancels. */
export const ratios = (key, over, under) =>
  over.rounds.map((round, index) => round[key] / under.rounds[index][key]);

const goals = [];

/** `measured` is one value, or one for each round, of which the median counts. */
const goalOf =
  (sign, holds) =>
  (measure, measured, goal, unit = "×") => {
    const values = [measured].flat();
    const value = median(values);
    const range = values.length > 1 ? `${figure(Math.min(...values))} to ${figure(Math.max(...values))}` : "";
    goals.push([
      measure,
      figure(value) + unit,
      range,
      `${sign} ${figure(goal)}${unit}`,
      holds(value, goal) ? "met" : "MISSED",
    ]);
  };

export const atLeast = goalOf("≥", (value, goal) => value >= goal);
export const atMost = goalOf("≤", (value, goal) => value <= goal);

export const printGoals = () =>
  goals.length > 0 && printTable("Goals", ["Measure", "Measured", "Rounds", "Goal", ""], goals);

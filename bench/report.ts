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
    ["Target", "A second", "p50 ms", "p99 ms", "CPU µs", "Memory MB"],
    results.map(({ name, perSecond, p50, p99, cpu, megabytes }) => [
      name,
      perSecond,
      p50,
      p99,
      cpu,
      megabytes,
    ]),
  );

const goals = [];

export const atLeast = (measure, value, goal, unit = "×") =>
  goals.push([measure, figure(value) + unit, `≥ ${figure(goal)}${unit}`, value >= goal ? "met" : "MISSED"]);
export const atMost = (measure, value, goal, unit = "×") =>
  goals.push([measure, figure(value) + unit, `≤ ${figure(goal)}${unit}`, value <= goal ? "met" : "MISSED"]);

export const printGoals = () =>
  goals.length > 0 && printTable("Goals", ["Measure", "Measured", "Goal", ""], goals);

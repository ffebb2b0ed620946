// Models whose answers are right or wrong, and judges of every temper, on the mock provider.
import { answerFor } from "./mock-answers";
import { respond } from "./mock-provider";
import { inParallel, until } from "./wait";

export const question = (number) => `What is twice ${number}?`;

const askedIn = (text) => Number(/twice (\d+)\?/.exec(text)?.[1] ?? 0);

/** Evenly spread over 0 to 1 in place of random, so that no run is unlucky. */
export const spread = (number) => (number * 0.618_033_988_7) % 1;

/** A model's script. Each model words its answer in its own way. */
export const answering =
  (wording, isRight = () => true) =>
  (call, response) => {
    const asked = askedIn(call.text);
    respond(
      response,
      answerFor(call, { text: `${wording} ${asked} doubled is ${2 * asked + Number(!isRight(asked))}.` }),
    );
  };

/** The answers that a judge is shown, each with whether it is `right`, and whether it is `onTopic`. */
export function shownTo({ body }) {
  const prompt = body.messages.at(-1).content;
  const code = /^The code is (\w+)/.exec(prompt)[1];
  const asked = askedIn(prompt);
  return [
    ...prompt.matchAll(
      new RegExp(`<<BEGIN [a-z ]*answer ${code}>>\\n(.*?)\\n<<END [a-z ]*answer ${code}>>`, "gs"),
    ),
  ].map(([, text]) => ({
    text,
    right: text.endsWith(` ${asked} doubled is ${2 * asked}.`),
    onTopic: text.includes(` ${asked} doubled`),
  }));
}

/** A judge's script, from a function that gives a shown answer a mark. */
export const judgeBy = (mark) => (call, response) => {
  const [first, second] = shownTo(call).map((shown) => Number(mark(shown)));
  const verdict =
    second === undefined
      ? { pass: first > 0 }
      : { better: ["second", "tie", "first"][Math.sign(first - second) + 1] };
  respond(
    response,
    answerFor(call, {
      text: `\`\`\`json\n${JSON.stringify({ reason: "By the figure.", ...verdict })}\n\`\`\``,
    }),
  );
};

export const fairJudge = judgeBy(({ right }) => right);

export const saying = (text) => (call, response) => respond(response, answerFor(call, { text }));

/** Adds `large`, `small` at a third of its price, `other` and `judge`, which all answer well. Gives a key. */
export async function furnishQuality({ org, provider }, fields = {}) {
  await org.addModels(provider.url, "openai", {
    large: { pricing: { input: 3, output: 15 }, ...fields.large },
    small: { pricing: { input: 1, output: 5 }, ...fields.small },
    other: { pricing: { input: 1.5, output: 7.5 }, ...fields.other },
    judge: { pricing: { input: 1, output: 5 }, ...fields.judge },
  });
  provider.on("large", answering("Clearly,"));
  provider.on("small", answering("Well,"));
  provider.on("other", answering("So"));
  provider.on("judge", fairJudge);
  return org.addKey();
}

export const startShadow = (org, { models = ["small"], goal, ...fields } = {}) =>
  org.startTest({
    kind: "shadow",
    model: "large",
    assignment_unit: "end_user",
    variants: ["large", ...models].map((model) => ({ name: model, model })),
    goal: { min_hours: 0, ...goal },
    ...fields,
  });

export const ask = (app, number, fields = {}) =>
  app.chat("large", {
    user: `user-${number}`,
    messages: [{ role: "user", content: question(number) }],
    ...fields,
  });

/** Each simulated user asks one question. */
export const askAll = (app, users, { from = 1, ...fields } = {}) =>
  inParallel(users, 24, (index) => ask(app, from + index, fields));

export const replay = (org, { id }, lines) =>
  org.request(
    "POST",
    `/ab-tests?testId=${id}&action=replay`,
    lines.map((line) => JSON.stringify(line)).join("\n"),
    {
      "content-type": "application/x-ndjson",
    },
  );

/**
 * The analysis, once nothing is pending and it has at least so many pairs. A call becomes pending a moment after its
 * reply, so name all the pairs that are to come, or the last of them may be missing.
 */
export const settled = (org, running, pairs = 0) =>
  until(`${pairs} pairs are counted and nothing is pending`, async () => {
    const analysis = await org.read(running, "analysis");
    return analysis.pending === 0 && (analysis.pairs ?? 0) >= pairs && analysis;
  });

export const comparisonOf = ({ comparisons }, metric, variant) =>
  comparisons.find((each) => each.metric === metric && (variant === undefined || each.variant === variant));

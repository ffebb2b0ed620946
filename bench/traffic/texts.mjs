// Simulated text. It is the same in every run, and no two passages are alike.

const ENGLISH =
  `the of and to in that it with for as was on are by this be from or at which have not were all when there
  can an your said if do will each about how up out then many some so these would other into has more two like see time
  could no make than first been its who now people made over did down only way find use may long little very after called
  just where most know get through back much before good new write our used too any day same right look think also around
  another came work three must because does part even place well such here take why help put different away again order
  invoice refund shipment account customer warehouse payment address delivery schedule request report balance contract`.split(
    /\s+/,
  );
const OUTSIDE_ASCII = ["café", "naïve", "–", "don’t", "€40", "東京", "→", "👍"];
const JAPANESE =
  `注文 は 明日 の 午後 に 届く 予定 です お客様 から 返金 を 求め られ ました 倉庫 で 在庫 が 足り ません
  請求書 と 契約 について 確認 して ください 住所 配送 支払い 残高 報告 ありがとう ございます システム エラー`.split(
    /\s+/,
  );

/** Gives a function that draws whole numbers below its argument. */
export function draws(seed) {
  let state = seed + 1;
  return (below) => (state = (state * 48271) % 2147483647) % below;
}

const pick = (draw, list) => list[draw(list.length)];

function sentence(draw, language) {
  const length = 6 + draw(14);
  if (language === "japanese") return `${Array.from({ length }, () => pick(draw, JAPANESE)).join("")}。`;
  const words = Array.from({ length }, () => pick(draw, draw(100) === 0 ? OUTSIDE_ASCII : ENGLISH));
  if (draw(6) === 0) words[1] = `"${words[1]}"`;
  return `${words.join(" ")}.${draw(4) === 0 ? "\n" : " "}`;
}

function filled(bytes, next) {
  const pieces = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(pieces.at(-1))) pieces.push(next());
  return pieces;
}

/** About `bytes` of sentences, with quotes and line ends. In English, one word in a hundred is outside ASCII. */
export const prose = (draw, bytes, language) => filled(bytes, () => sentence(draw, language)).join("");

/** What a tool returns: about `bytes` of JSON. */
export const records = (draw, bytes, language) =>
  `[${filled(bytes, () => JSON.stringify({ id: draw(1e6), status: pick(draw, ENGLISH), note: sentence(draw, language) }))}]`;

/** What one chunk of a stream holds. */
export const token = (draw, language) =>
  language === "japanese"
    ? pick(draw, JAPANESE)
    : draw(20) === 0
      ? ".\n"
      : ` ${pick(draw, draw(100) === 0 ? OUTSIDE_ASCII : ENGLISH)}`;

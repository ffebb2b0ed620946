export const LANGUAGES = ["curl", "Python", "TypeScript"] as const;

const forShell = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Without a key at hand, each reads it from SPLITLANE_KEY. */
export function snippets(
  origin: string,
  model: string,
  key: string | null,
): Record<(typeof LANGUAGES)[number], string> {
  const name = JSON.stringify(model);
  const messages = `[{"role": "user", "content": "Hello"}]`;
  return {
    curl: `curl ${origin}/v1/chat/completions \\
  -H "Authorization: Bearer ${key ?? "$SPLITLANE_KEY"}" \\
  -H "Content-Type: application/json" \\
  -d ${forShell(`{"model": ${name}, "user": "user-42", "messages": ${messages}}`)}`,
    Python: `${key ? "" : "import os\n"}from openai import OpenAI

client = OpenAI(base_url="${origin}/v1", api_key=${key ? `"${key}"` : 'os.environ["SPLITLANE_KEY"]'})
reply = client.chat.completions.create(
    model=${name},
    user="user-42",
    messages=${messages},
)
print(reply.choices[0].message.content)`,
    TypeScript: `import OpenAI from "openai";

const client = new OpenAI({ baseURL: "${origin}/v1", apiKey: ${key ? `"${key}"` : "process.env.SPLITLANE_KEY"} });
const reply = await client.chat.completions.create({
  model: ${name},
  user: "user-42",
  messages: [{ role: "user", content: "Hello" }],
});
console.log(reply.choices[0].message.content);`,
  };
}

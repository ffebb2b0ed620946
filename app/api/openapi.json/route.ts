import { open } from "@/lib/http/guards";
import { openApiDocument } from "@/lib/openapi/document";
import { runtime } from "@/lib/runtime";

// It takes no sign-in, so it is worked out only once.
let text: string | undefined;

export const GET = open(async () => {
  text ??= JSON.stringify(openApiDocument(runtime().appUrl));
  return new Response(text, { headers: { "content-type": "application/json" } });
});

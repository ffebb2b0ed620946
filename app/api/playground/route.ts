import { guarded } from "@/lib/http/guards";
import { readJson } from "@/lib/http/read-input";
import { play } from "@/lib/playground/play";
import { PlaygroundCall } from "@/lib/playground/schema";

export const POST = guarded("admin", async ({ org, request }) =>
  Response.json(await play(org, await readJson(request, PlaygroundCall))),
);

import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { play } from "@/lib/playground/play";
import { PlaygroundCall } from "@/lib/playground/schema";

export const POST = guarded("admin", async ({ services, org, request }) =>
  Response.json(await play(org, services.gateway, await readJson(request, PlaygroundCall))),
);

import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { createKey, listKeys } from "@/lib/keys/keys";
import { KeyDraft } from "@/lib/keys/schema";

export const GET = guarded("member", async ({ org }) => Response.json(await listKeys(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const draft = await readJson(request, KeyDraft);
  return Response.json(await createKey(org, draft), { status: 201 });
});

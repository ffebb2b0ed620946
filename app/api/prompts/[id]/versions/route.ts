import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { VersionDraft } from "@/lib/prompts/schema";
import { addVersion, listVersions } from "@/lib/prompts/templates";

export const GET = guarded("member", async ({ org, pathId }) =>
  Response.json(await listVersions(org, await pathId())),
);

export const POST = guarded("admin", async ({ org, request, pathId }) => {
  const draft = await readJson(request, VersionDraft);
  return Response.json(await addVersion(org, await pathId(), draft), { status: 201 });
});

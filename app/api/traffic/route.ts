import { guarded } from "@/lib/dashboard/guards";
import { readQuery } from "@/lib/http/read-input";
import { TrafficQuery } from "@/lib/usage/schema";
import { trafficProfile } from "@/lib/usage/traffic";

export const GET = guarded("member", async ({ org, request }) => {
  const { model = null } = readQuery(request, TrafficQuery);
  return Response.json(await trafficProfile(org, model));
});

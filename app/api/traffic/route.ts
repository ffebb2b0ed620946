import { TrafficQuery } from "@/lib/analytics/schema";
import { trafficProfile } from "@/lib/analytics/traffic";
import { guarded } from "@/lib/http/guards";
import { readQuery } from "@/lib/http/read-input";

export const GET = guarded("member", async ({ org, request }) => {
  const { model = null } = readQuery(request, TrafficQuery);
  return Response.json(await trafficProfile(org.id, model));
});

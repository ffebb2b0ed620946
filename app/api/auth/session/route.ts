import { open } from "@/lib/dashboard/guards";

export const GET = open(async ({ session }) => Response.json({ user: await session.user() }));

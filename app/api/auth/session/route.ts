import { open } from "@/lib/http/guards";

export const GET = open(async ({ session }) => Response.json({ user: await session.user() }));

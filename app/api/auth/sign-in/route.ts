import { SignIn } from "@/lib/auth/schema";
import { signIn } from "@/lib/auth/sign-in";
import { open } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";

export const POST = open(async ({ request, session }) =>
  Response.json({ user: await signIn(session, await readJson(request, SignIn)) }),
);

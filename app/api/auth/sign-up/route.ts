import { SignUp } from "@/lib/auth/schema";
import { signUp } from "@/lib/auth/sign-up";
import { open } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";

export const POST = open(async ({ request, session }) => {
  const signedUp = await signUp(session, await readJson(request, SignUp));
  return signedUp
    ? Response.json(signedUp, { status: 201 })
    : Response.json({ confirmation_required: true }, { status: 202 });
});

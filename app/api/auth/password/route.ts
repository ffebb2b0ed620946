import { PasswordChange } from "@/lib/auth/schema";
import { changePassword } from "@/lib/auth/sign-in";
import { signedIn } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";

export const POST = signedIn(async ({ request, session, user }) => {
  await changePassword(session, user, await readJson(request, PasswordChange));
  return Response.json({ user });
});

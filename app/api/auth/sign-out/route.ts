import { signOut } from "@/lib/auth/sign-in";
import { open } from "@/lib/dashboard/guards";

export const POST = open(async ({ session }) => {
  await signOut(session);
  return Response.json({ user: null });
});

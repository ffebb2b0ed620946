import { ApiError } from "@/lib/http/api-error";
import { acceptInvitation, openInvitation, requireInvitee } from "@/lib/organizations/invitations";
import { foundOrganization } from "@/lib/organizations/organizations";
import type { Membership } from "@/lib/organizations/schema";
import { runtime } from "@/lib/runtime";
import { sameToken } from "@/lib/secrets/tokens";
import type { SignUp, User } from "./schema";
import { type Session, throwIfAuthDown, userOf } from "./session";
import { tryPassword } from "./sign-in";

const notInvited = () =>
  new ApiError(
    "forbidden",
    "Signing up needs the set-up link that Splitlane printed at start-up, or an invitation that is unused and has not expired",
  );

export async function isClaimed(): Promise<boolean> {
  return (await runtime().prisma.installation.count({ where: { claimed_at: { not: null } } })) > 0;
}

/**
 * Makes the account, or signs in to it if it is there already: the auth service may be shared with
 * other applications. Null while the service waits for the address to be confirmed.
 */
async function obtainAccount(session: Session, { email, password }: SignUp): Promise<User | null> {
  const { data, error } = await session.auth.signUp({ email, password });
  throwIfAuthDown(error);
  if (data.session) return userOf(data.session.user);
  if (error && error.code !== "user_already_exists") throw new ApiError("invalid", error.message);

  const user = await tryPassword(session, { email, password });
  if (user === "wrong") {
    throw new ApiError(
      "conflict",
      "An account with this e-mail already exists. Use its password, or sign in first.",
    );
  }
  return user === "unconfirmed" ? null : user;
}

function claimInstallation(user: User, name: string): Promise<Membership> {
  return runtime().prisma.$transaction(async (tx) => {
    const claimed = await tx.installation.updateMany({
      where: { claimed_at: null },
      data: { claimed_at: new Date() },
    });
    if (claimed.count === 0) throw notInvited();
    return foundOrganization(tx, user, name);
  });
}

/** The token is spent only once its holder is signed in, so the same call works again after confirming. */
export async function signUp(
  session: Session,
  form: SignUp,
): Promise<{ user: User; organization: Membership } | null> {
  const isFounder = sameToken(form.token, runtime().setupToken) && !(await isClaimed());
  if (!isFounder) {
    const invitation = await openInvitation(form.token);
    if (!invitation) throw notInvited();
    requireInvitee(invitation, form.email);
  }
  const user = await obtainAccount(session, form);
  if (!user) return null;
  const organization = isFounder
    ? await claimInstallation(user, form.organization_name ?? "My organization")
    : await acceptInvitation(user, form.token);
  return { user, organization };
}

import type { User } from "@/lib/auth/schema";
import { runtime } from "@/lib/runtime";
import type { Role } from "./schema";

/** Someone acting in an organization. Stores take one, and scope every query by its `id`. */
export interface Actor {
  id: string;
  role: Role;
  user: User;
}

interface MemberWithOwner {
  user_id: string;
  role: Exclude<Role, "owner">;
  organization: { billing: { owner_user_id: string } | null };
}

export const WITH_OWNER = {
  organization: { select: { name: true, billing: { select: { owner_user_id: true } } } },
} as const;

export const roleOf = ({ user_id, role, organization }: MemberWithOwner): Role =>
  organization.billing?.owner_user_id === user_id ? "owner" : role;

export async function actorIn(orgId: string, user: User): Promise<Actor | null> {
  const member = await runtime().prisma.member.findFirst({
    where: { organization_id: orgId, user_id: user.id },
    include: WITH_OWNER,
  });
  return member && { id: orgId, role: roleOf(member), user };
}

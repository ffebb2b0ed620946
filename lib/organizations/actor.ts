import type { Scope, Services } from "@/lib/services/services";
import type { Role, User } from "./schema";

/** Someone acting in an organization. */
export interface Actor extends Scope {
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

export async function actorIn(services: Services, orgId: string, user: User): Promise<Actor | null> {
  const member = await services.prisma.member.findFirst({
    where: { organization_id: orgId, user_id: user.id },
    include: WITH_OWNER,
  });
  return member && { id: orgId, services, role: roleOf(member), user };
}

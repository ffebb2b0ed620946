import { Invite } from "@/components/auth/invite";

export const metadata = { title: "Invitation" };

export default function InvitePage() {
  return <Invite />;
}

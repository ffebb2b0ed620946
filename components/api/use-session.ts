import { useQuery } from "@tanstack/react-query";
import type { User } from "@/lib/organizations/schema";
import { api } from "./client";

export function useSession() {
  return useQuery({
    queryKey: ["session"],
    queryFn: () => api<{ user: User | null }>({ path: "/api/auth/session" }),
  });
}

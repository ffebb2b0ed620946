import { useQuery } from "@tanstack/react-query";
import { api } from "./client";

export interface User {
  id: string;
  email: string;
}

export function useSession() {
  return useQuery({
    queryKey: ["session"],
    queryFn: () => api<{ user: User | null }>({ path: "/api/auth/session" }),
  });
}

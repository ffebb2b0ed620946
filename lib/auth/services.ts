import type { Services } from "@/lib/services/services";
import type { AuthService } from "./supabase";

export interface AuthServices extends Services {
  auth: AuthService;
  /** Lets the first person sign up. */
  setupToken: string;
}

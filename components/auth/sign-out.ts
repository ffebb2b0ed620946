import { toast } from "sonner";
import { api, errorMessage } from "@/components/api/client";

export async function signOut(destination = "/sign-in"): Promise<void> {
  try {
    await api({ method: "POST", path: "/api/auth/sign-out" });
    // A full page load, so that nothing cached for this account outlives it.
    window.location.assign(destination);
  } catch (error) {
    toast.error(errorMessage(error));
  }
}

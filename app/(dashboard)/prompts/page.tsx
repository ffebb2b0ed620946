import { redirect } from "next/navigation";
import { TESTS_HREF } from "@/components/ab-tests/addresses";

export default function PromptsPage() {
  redirect(TESTS_HREF);
}

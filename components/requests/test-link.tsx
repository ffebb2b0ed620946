import Link from "next/link";
import type { Directory } from "@/components/analytics/use-directory";

export function TestLink({ id, directory }: { id: string; directory: Directory }) {
  const test = directory.findTest(id);
  if (!test) return "Deleted test";
  return (
    <Link href={`/prompts/ab-tests/${id}`} className="link">
      {test.name}
    </Link>
  );
}

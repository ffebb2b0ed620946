import Link from "next/link";
import { testHref } from "@/components/ab-tests/addresses";
import type { Directory } from "@/components/analytics/use-directory";

export function TestLink({ id, directory }: { id: string; directory: Directory }) {
  const test = directory.findTest(id);
  if (!test) return "Deleted test";
  return (
    <Link href={testHref(id)} className="link">
      {test.name}
    </Link>
  );
}

import { TestList } from "@/components/ab-tests/test-list";

export const metadata = { title: "A/B Tests" };

export default function Page() {
  return <TestList />;
}

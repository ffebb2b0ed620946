import { TestPage } from "@/components/ab-tests/results/test-page";

export const metadata = { title: "A/B test" };

export default function Page() {
  return <TestPage />;
}

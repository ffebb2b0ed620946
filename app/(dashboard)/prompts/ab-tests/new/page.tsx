import { NewTest } from "@/components/ab-tests/form/test-form-pages";

export const metadata = { title: "New A/B test" };

export default function Page() {
  return <NewTest />;
}

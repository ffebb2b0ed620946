import { EditTest } from "@/components/ab-tests/form/test-form-pages";

export const metadata = { title: "Edit draft" };

export default function Page() {
  return <EditTest />;
}

import { TemplatePage } from "@/components/templates/template-page";

export const metadata = { title: "Template" };

export default function Page() {
  return <TemplatePage />;
}

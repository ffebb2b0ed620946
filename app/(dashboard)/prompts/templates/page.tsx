import { TemplateList } from "@/components/templates/template-list";

export const metadata = { title: "Templates" };

export default function Page() {
  return <TemplateList />;
}

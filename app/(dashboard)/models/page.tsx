import { ModelsView } from "@/components/models/models-view";

export const metadata = { title: "Models" };

export default function Page() {
  return <ModelsView />;
}

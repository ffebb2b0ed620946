import { RequestsView } from "@/components/requests/requests-view";

export const metadata = { title: "Requests" };

export default function RequestsPage() {
  return <RequestsView />;
}

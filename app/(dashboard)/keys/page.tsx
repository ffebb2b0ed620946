import { KeysView } from "@/components/keys/keys-view";

export const metadata = { title: "Keys" };

export default function Page() {
  return <KeysView />;
}

import { formatCount, formatDollars, formatMs } from "@/components/format/numbers";
import { Figure } from "@/components/ui/unknown";
import type { RequestRow } from "@/lib/requests/schema";

interface Props {
  call: Pick<RequestRow, "cost" | "latency_ms" | "input_tokens" | "output_tokens">;
}

const NO_USAGE = "The provider gave no token count";

export function CallCost({ call }: Props) {
  const reason = call.input_tokens === null ? NO_USAGE : "The model had no price";
  return <Figure value={call.cost} format={formatDollars} reason={reason} />;
}

export function CallLatency({ call }: Props) {
  return <Figure value={call.latency_ms} format={formatMs} reason="The call did not finish" />;
}

export function CallTokens({ call }: Props) {
  const format = () => `${formatCount(call.input_tokens)} in, ${formatCount(call.output_tokens)} out`;
  return <Figure value={call.input_tokens ?? call.output_tokens} format={format} reason={NO_USAGE} />;
}

import type { RefusalCause } from "@/lib/call-rows/refusal-causes";
import { GatewayError } from "@/lib/http/gateway-error";

/** A refusal whose message quotes nothing that the caller sent, and so may be stored. */
export class NamedRefusal extends GatewayError {
  /** The most that the call could have cost, if it was refused for want of money. */
  holdNanos: number | null = null;

  constructor(
    readonly refusalCause: RefusalCause,
    ...error: ConstructorParameters<typeof GatewayError>
  ) {
    super(...error);
  }
}

export const badRequest = (message: string, cause: RefusalCause = "invalid_request"): NamedRefusal =>
  new NamedRefusal(cause, "invalid_request", message);

export const callerLeft = (): NamedRefusal =>
  badRequest("The caller left before the call was sent", "caller_left");

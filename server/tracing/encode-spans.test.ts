import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { TraceState } from "@opentelemetry/core";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeSpans } from "./encode-spans";

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  // On either side of each length at which a length takes another byte.
  fc
    .tuple(fc.constantFrom("a", "é", "\u0100"), fc.constantFrom(120, 127, 128, 16_383, 16_384))
    .map(([unit, count]) => unit.repeat(count)),
);
const value = fc.oneof(text, fc.boolean(), fc.maxSafeNat(), fc.double({ noInteger: true }), fc.array(text));
const attributes = fc.dictionary(fc.constantFrom("a", "gen_ai.request.model", "größe"), value);
const callers = trace.setSpanContext(ROOT_CONTEXT, {
  traceId: "4bf92f3577b34da6a3ce929d0e0e4736",
  spanId: "00f067aa0ba902b7",
  traceFlags: 1,
  traceState: new TraceState("vendor=a"),
  isRemote: true,
});
const given = fc.record({
  name: text,
  kind: fc.nat(2),
  attributes,
  parent: fc.constantFrom(ROOT_CONTEXT, callers),
  failed: fc.boolean(),
});

test("spans are written byte for byte as the SDK writes them", () =>
  fc.assert(
    fc.property(attributes, fc.array(given, { minLength: 1 }), (ofResource, calls) => {
      const spans = [];
      const tracer = new TracerProvider({
        resource: resourceFromAttributes(ofResource),
        spanProcessors: [{ onStart() {}, onEnd: (span) => spans.push(span) }],
      }).getTracer("splitlane", "1.0.0");
      for (const { name, parent, failed, ...options } of calls) {
        const span = tracer.startSpan(name, options, parent);
        if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
        tracer.startSpan(name, {}, trace.setSpan(parent, span)).end();
        span.end();
      }
      expect(Buffer.compare(encodeSpans(spans), ProtobufTraceSerializer.serializeRequest(spans))).toBe(0);
    }),
    { seed: 1, numRuns: 100 },
  ));

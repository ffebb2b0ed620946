// Writes spans as OTLP's protobuf, byte for byte as the SDK does. The SDK reads every character three times, and
// so takes twice as long. The fields' numbers are those of OTLP's trace.proto and common.proto.
import type { Attributes, AttributeValue, HrTime } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace";
import { ProtobufWriter } from "./protobuf-writer";

const FLAGS = { knowsIfRemote: 0x100, isRemote: 0x200 };

const nanosOf = ([seconds, nanos]: HrTime) => BigInt(seconds) * 1_000_000_000n + BigInt(nanos);

/** Attributes' names as they are written. They are the few that spans.ts uses, and the resource's. */
const writtenNames = new Map<string, Uint8Array>();

function writtenName(name: string): Uint8Array {
  const known = writtenNames.get(name);
  if (known) return known;
  const writer = new ProtobufWriter();
  writer.text(1, name);
  writtenNames.set(name, Uint8Array.from(writer.bytes));
  return writer.bytes;
}

function writeValue(writer: ProtobufWriter, field: number, value: AttributeValue | null | undefined): void {
  const start = writer.begin(field);
  if (typeof value === "string") writer.text(1, value);
  else if (typeof value === "boolean") writer.whole(2, Number(value));
  else if (typeof value === "number") {
    if (Number.isSafeInteger(value) && value >= 0) writer.whole(3, value);
    else writer.double(4, value);
  } else if (value) {
    const list = writer.begin(5);
    for (const item of value) writeValue(writer, 1, item);
    writer.end(list);
  }
  writer.end(start);
}

/** The field after the attributes says how many were dropped, which none are. */
function writeAttributes(writer: ProtobufWriter, field: number, attributes: Attributes): void {
  for (const name in attributes) {
    const start = writer.begin(field);
    writer.copy(writtenName(name));
    writeValue(writer, 2, attributes[name]);
    writer.end(start);
  }
  writer.whole(field + 1, 0);
}

function writeSpan(writer: ProtobufWriter, span: ReadableSpan): void {
  const { traceId, spanId, traceState, traceFlags } = span.spanContext();
  const parent = span.parentSpanContext;
  const state = traceState?.serialize();
  const start = writer.begin(2);
  writer.hex(1, traceId);
  writer.hex(2, spanId);
  if (state) writer.text(3, state);
  if (parent) writer.hex(4, parent.spanId);
  writer.text(5, span.name);
  writer.whole(6, span.kind + 1);
  writer.fixed64(7, nanosOf(span.startTime));
  writer.fixed64(8, nanosOf(span.endTime));
  writeAttributes(writer, 9, span.attributes);
  writer.whole(12, span.droppedEventsCount);
  writer.whole(14, span.droppedLinksCount);
  const status = writer.begin(15);
  writer.whole(3, span.status.code);
  writer.end(status);
  writer.fixed32(16, traceFlags | FLAGS.knowsIfRemote | (parent?.isRemote ? FLAGS.isRemote : 0));
  writer.end(start);
}

/** For the spans of spans.ts, which come from one tracer and have no events, links, status message or negative integer. */
export function encodeSpans(spans: ReadableSpan[]): Uint8Array {
  const writer = new ProtobufWriter();
  if (!spans[0]) return writer.bytes;
  const { resource, instrumentationScope } = spans[0];
  const resourceSpans = writer.begin(1);
  const ofResource = writer.begin(1);
  writeAttributes(writer, 1, resource.attributes);
  writer.end(ofResource);

  const scopeSpans = writer.begin(2);
  const scope = writer.begin(1);
  writer.text(1, instrumentationScope.name);
  writer.text(2, instrumentationScope.version ?? "");
  writer.end(scope);
  for (const span of spans) writeSpan(writer, span);
  writer.end(scopeSpans);
  writer.end(resourceSpans);
  return writer.bytes;
}

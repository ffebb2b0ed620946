import { setTimeout as sleep } from "node:timers/promises";
import { ExportResultCode } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import {
  AlwaysOffSampler,
  AlwaysOnSampler,
  BatchSpanProcessor,
  ParentBasedSampler,
  type Sampler,
  type SpanExporter,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import { codeOf } from "@/lib/system/error-code";
import { log } from "@/lib/system/log";
import { packageVersion } from "../package-root";
import type { TracingSettings } from "./settings";
import { callSpans, refusalSpan } from "./spans";

/** How long a shutdown waits for the collector to take the last spans. */
const CLOSE_MS = 2000;

function samplerOf({ sampler, ratio }: TracingSettings): Sampler {
  const always = sampler.endsWith("always_on") ? new AlwaysOnSampler() : new AlwaysOffSampler();
  const root = sampler.endsWith("ratio") ? new TraceIdRatioBasedSampler(ratio) : always;
  return sampler.startsWith("parentbased") ? new ParentBasedSampler({ root }) : root;
}

/** The SDK fails in silence. This logs the start and the end of each run of failures. */
function loggingFailures(exporter: SpanExporter): SpanExporter {
  let failing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const failed = result.code !== ExportResultCode.SUCCESS;
        // Not the whole error, which can hold the collector's reply.
        const reason = codeOf(result.error) ?? result.error?.message;
        if (failed && !failing)
          log.warn({ reason }, "The collector is not taking spans, so they are dropped");
        if (failing && !failed) log.info("The collector is taking spans again");
        failing = failed;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

/** The provider is not registered globally, or Next would trace the dashboard's pages with it. */
export function startTracing(settings: TracingSettings) {
  const version = packageVersion();
  const Exporter = settings.protocol === "http/json" ? JsonExporter : ProtobufExporter;
  const exporter = loggingFailures(new Exporter({ url: settings.url }));
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "splitlane", "service.version": version }))
      .merge(detectResources({ detectors: [envDetector] })),
    sampler: samplerOf(settings),
    spanProcessors: [new BatchSpanProcessor({ exporter, ...settings.batches })],
  });
  const tracer = provider.getTracer("splitlane", version);
  return {
    traceCall: callSpans(tracer),
    traceRefusal: refusalSpan(tracer),
    // A failure has been logged already.
    close: () => Promise.race([provider.shutdown().catch(() => {}), sleep(CLOSE_MS)]),
  };
}

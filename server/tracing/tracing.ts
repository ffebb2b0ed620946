import { setTimeout as sleep } from "node:timers/promises";
import { ExportResultCode } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPExporterBase } from "@opentelemetry/otlp-exporter-base";
import {
  convertLegacyHttpOptions,
  createOtlpHttpExportDelegate,
} from "@opentelemetry/otlp-exporter-base/node-http";
import { ProtobufTraceSerializer, TraceExporterMetricsHelper } from "@opentelemetry/otlp-transformer";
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
import { encodeSpans } from "./encode-spans";
import type { TracingSettings } from "./settings";
import { callSpans, refusalSpan } from "./spans";

/** How long a shutdown waits for the collector to take the last spans. */
const CLOSE_MS = 2000;

function samplerOf({ sampler, ratio }: TracingSettings): Sampler {
  const always = sampler.endsWith("always_on") ? new AlwaysOnSampler() : new AlwaysOffSampler();
  const root = sampler.endsWith("ratio") ? new TraceIdRatioBasedSampler(ratio) : always;
  return sampler.startsWith("parentbased") ? new ParentBasedSampler({ root }) : root;
}

/** Put together as the SDK's own exporter is, so it reads the same variables, but with a faster encoder. */
const protobufExporter = (url: string): SpanExporter =>
  new OTLPExporterBase(
    createOtlpHttpExportDelegate(
      convertLegacyHttpOptions({ url }, "TRACES", "v1/traces", { "Content-Type": "application/x-protobuf" }),
      { ...ProtobufTraceSerializer, serializeRequest: encodeSpans },
      "otlp_http_span_exporter",
      TraceExporterMetricsHelper,
      undefined,
    ),
  );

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
  const { url, protocol } = settings;
  const exporter = loggingFailures(
    protocol === "http/json" ? new JsonExporter({ url }) : protobufExporter(url),
  );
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

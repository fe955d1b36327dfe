packages:
  - packages/*
onlyBuiltDependencies:
  - better-sqlite3
  - esbuild
# Only the OTLP modules of @effect/opentelemetry are used, and they need none of these peers.
overrides:
  "@effect/opentelemetry>@opentelemetry/api": "-"
  "@effect/opentelemetry>@opentelemetry/resources": "-"
  "@effect/opentelemetry>@opentelemetry/sdk-logs": "-"
  "@effect/opentelemetry>@opentelemetry/sdk-metrics": "-"
  "@effect/opentelemetry>@opentelemetry/sdk-trace-base": "-"
  "@effect/opentelemetry>@opentelemetry/sdk-trace-node": "-"
  "@effect/opentelemetry>@opentelemetry/sdk-trace-web": "-"
  "@effect/opentelemetry>@opentelemetry/semantic-conventions": "-"

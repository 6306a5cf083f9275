/**
 * Speeds up Flink CDC's Postgres source: {@link io.schemacache.postgres.CachingSource} for a
 * DataStream source, {@link io.schemacache.postgres.CachingDeserializer} for a deserializer, and
 * {@code type: postgres-cached} for a YAML pipeline. Nothing is null unless it is marked
 * {@code @Nullable}.
 */
package io.schemacache.postgres;

/**
 * Puts the cache in front of Flink CDC's deserializer: {@link
 * io.schemacache.mysql.CachingDeserializer} for a deserializer, {@link
 * io.schemacache.mysql.CachingSource} for a DataStream source, and {@code type: mysql-cached} for a
 * YAML pipeline. Nothing is null unless it is marked {@code @Nullable}.
 */
package io.schemacache.mysql;

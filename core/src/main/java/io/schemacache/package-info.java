/**
 * A bounded cache of values that are derived from a table's Debezium schema. Nothing is null unless
 * it is marked {@code @Nullable}.
 */
package io.schemacache;

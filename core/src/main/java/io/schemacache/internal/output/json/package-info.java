/** Writes Debezium's JSON by plan. */
package io.schemacache.internal.output.json;

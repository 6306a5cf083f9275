/** Writes Flink SQL's rows by plan. */
package io.schemacache.internal.output.rowdata;

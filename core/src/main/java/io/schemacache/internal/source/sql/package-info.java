/** The way in from a Flink SQL table. */
package io.schemacache.internal.source.sql;

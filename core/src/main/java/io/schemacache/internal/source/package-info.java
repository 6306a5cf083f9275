/** A Flink source and its reader, the YAML options, the jar checks and the metrics. */
package io.schemacache.internal.source;

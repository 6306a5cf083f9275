/** Wraps a Flink source: puts the fixes, the plans and the decorator into what that makes. */
package io.schemacache.internal.source;

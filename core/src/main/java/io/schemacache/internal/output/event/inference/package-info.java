/** Row types, cached for a deserializer that keeps its own code path. */
package io.schemacache.internal.output.event.inference;

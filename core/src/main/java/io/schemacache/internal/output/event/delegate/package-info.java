/** What a deserializer overrides, and the way into it. */
package io.schemacache.internal.output.event.delegate;

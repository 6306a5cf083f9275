/** Bounded storage by table and schema. It knows nothing of what it stores. */
package io.schemacache.internal.cache;

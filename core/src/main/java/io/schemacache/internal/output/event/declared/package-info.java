/** Keeps a pipeline's rows true to the tables that its source has declared. */
package io.schemacache.internal.output.event.declared;

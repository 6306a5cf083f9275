/** A log reader's thread, and the plans that make a {@code Struct} of cells. It knows no output. */
package io.schemacache.internal.log;

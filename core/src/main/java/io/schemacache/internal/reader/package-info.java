/** A source's reader threads: the way to them, the poll interval, and their metrics. */
package io.schemacache.internal.reader;

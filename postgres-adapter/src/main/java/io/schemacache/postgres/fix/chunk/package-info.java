/** Stock's faults where a snapshot's chunks meet the log. */
package io.schemacache.postgres.fix.chunk;

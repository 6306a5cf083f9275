/** Stock's faults where a snapshot's chunks meet the binlog. */
package io.schemacache.mysql.fix.chunk;

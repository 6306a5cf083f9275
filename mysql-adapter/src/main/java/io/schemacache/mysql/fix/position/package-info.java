/** Stock's faults in a place in the binlog, and so in a restore. */
package io.schemacache.mysql.fix.position;

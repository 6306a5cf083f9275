/** Stock's faults in a place in the log, and so in a restore or the slot. */
package io.schemacache.postgres.fix.position;

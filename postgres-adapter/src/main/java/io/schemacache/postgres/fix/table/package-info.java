/** Stock's faults with a table's name, its columns and its publication. */
package io.schemacache.postgres.fix.table;

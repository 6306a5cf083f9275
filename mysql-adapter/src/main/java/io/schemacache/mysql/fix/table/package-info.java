/** Stock's faults in its picture of a table. */
package io.schemacache.mysql.fix.table;

/** The binlog's statements that Debezium ignores or misreads. */
package io.schemacache.mysql.fix.statement;

/** The ways into Debezium's readers, which the fixes share. */
package io.schemacache.mysql.fix.reader;

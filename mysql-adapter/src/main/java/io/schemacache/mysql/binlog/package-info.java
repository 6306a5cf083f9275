/**
 * Plans for Debezium's binlog thread: decoding rows events, and building their structs. <b>Not
 * API.</b> The rest of the library works without it.
 */
package io.schemacache.mysql.binlog;

package io.schemacache.mysql;

import io.schemacache.testkit.MySqlServer;
import java.util.Properties;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;

/** The published source, for the suites that have it on their class path. */
final class MySqlSources {

  private MySqlSources() {}

  /** Starts to describe a source of every table of one database. */
  static MySqlSourceBuilder<Event> builder(
      MySqlServer mysql, String database, DebeziumDeserializationSchema<Event> deserializer) {
    Properties jdbc = new Properties();
    jdbc.setProperty("allowPublicKeyRetrieval", "true");

    return MySqlSource.<Event>builder()
        .hostname("127.0.0.1")
        .port(mysql.port())
        .username(MySqlServer.USER)
        .password(MySqlServer.PASSWORD)
        .databaseList(database)
        .tableList(database + "\\..*")
        .serverId(MySqlServer.serverIds())
        .serverTimeZone("UTC")
        .jdbcProperties(jdbc)
        .includeSchemaChanges(true)
        .deserializer(deserializer);
  }
}

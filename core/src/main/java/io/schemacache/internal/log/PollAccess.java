package io.schemacache.internal.log;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.config.Configuration;
import io.schemacache.internal.reflect.Fields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.flink.api.connector.source.SourceReader;

/**
 * The one way to the poll interval in a source reader's configuration. A Debezium reader takes the
 * interval when it is made, and keeps it.
 */
final class PollAccess {
  private static final String KEY = "poll.interval.ms";

  private final Object config;
  private final Properties properties;

  /** One connector parses its properties for each reader; another keeps what it has parsed. */
  private final List<Object> parsed = new ArrayList<>();

  private final java.lang.reflect.Field interval;

  PollAccess(SourceReader<?, ?> reader) throws ReflectiveOperationException {
    this.config = Fields.read(reader, "sourceConfig", Object.class);
    this.properties = Fields.read(config, "dbzProperties", Properties.class);
    this.interval = Fields.topmost(CommonConnectorConfig.class, "pollInterval");
    for (java.lang.reflect.Field field : config.getClass().getDeclaredFields()) {
      if (CommonConnectorConfig.class.isAssignableFrom(field.getType())) {
        parsed.add(Fields.read(config, field.getName(), Object.class));
      }
    }
  }

  boolean isSet() {
    return properties.containsKey(KEY);
  }

  void set(long millis) throws ReflectiveOperationException {
    setParsed(millis);
    properties.setProperty(KEY, Long.toString(millis));
  }

  void unset() throws ReflectiveOperationException {
    properties.remove(KEY);
    setParsed(Configuration.empty().getLong(CommonConnectorConfig.POLL_INTERVAL_MS));
  }

  private void setParsed(long millis) throws ReflectiveOperationException {
    for (Object each : parsed) {
      interval.set(each, Duration.ofMillis(millis));
    }
  }
}

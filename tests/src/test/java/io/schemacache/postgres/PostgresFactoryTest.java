package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.junit.jupiter.api.Test;

/** The factory on a class path without the official pipeline connector. */
class PostgresFactoryTest {
  private final CachedPostgresSourceFactory factory = new CachedPostgresSourceFactory();

  @Test
  void itHasOurOptionsButThoseOfTheBinlog() {
    assertThat(factory.identifier()).isEqualTo("postgres-cached");
    assertThat(factory.optionalOptions().stream().map(ConfigOption::key))
        .contains("schema-cache.enabled", "schema-cache.verify-every")
        .doesNotContain("schema-cache.binlog.enabled");
  }

  @Test
  void theMissingConnectorIsNamed() {
    FactoryHelper.DefaultContext context =
        new FactoryHelper.DefaultContext(
            new Configuration(), new Configuration(), getClass().getClassLoader());

    assertThatThrownBy(() -> factory.createDataSource(context))
        .hasMessageContainingAll(
            "needs the official Postgres connector",
            "flink-cdc-pipeline-connector-postgres-<version>.jar");
  }
}

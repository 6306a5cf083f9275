package io.schemacache.postgres;

import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives a test class a {@link Rig} on Postgres. Each test has a database of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnPostgres {
  /** A YAML pipeline's {@code timestamptz} is corrected, so its events are not stock's. */
  static final String ZONED_AS_IN_STOCK = Rig.ROUTE == Rig.Route.YAML ? "timestamp" : "timestamptz";

  Rig rig;
  PostgresServer postgres;

  @BeforeAll
  @SuppressWarnings("UnnecessaryLambda") // A reference would link to the connector on every route.
  void startServers() throws Exception {
    postgres = Shared.postgres();
    rig = new Rig(postgres, (cached, options) -> JavaSources.of(cached, options));
  }
}

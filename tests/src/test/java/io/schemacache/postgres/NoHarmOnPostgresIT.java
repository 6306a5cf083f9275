package io.schemacache.postgres;

import io.schemacache.testkit.NoHarm;

class NoHarmOnPostgresIT extends NoHarm {
  NoHarmOnPostgresIT() {
    super(false);
  }
}

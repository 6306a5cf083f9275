package io.schemacache.mysql;

import io.schemacache.testkit.NoHarm;

class NoHarmOnMySqlIT extends NoHarm {
  NoHarmOnMySqlIT() {
    super(true);
  }
}

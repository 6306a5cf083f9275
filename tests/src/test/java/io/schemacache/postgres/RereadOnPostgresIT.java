package io.schemacache.postgres;

import io.schemacache.testkit.Rereads;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;

class RereadOnPostgresIT extends Rereads {
  @Override
  @SuppressWarnings("UnnecessaryLambda") // A reference would link to the connector on every route.
  protected Rig newRig() throws Exception {
    return new Rig(Shared.postgres(), (cached, options) -> JavaSources.of(cached, options));
  }
}

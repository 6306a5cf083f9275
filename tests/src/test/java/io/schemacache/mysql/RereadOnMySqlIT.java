package io.schemacache.mysql;

import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Rereads;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;

class RereadOnMySqlIT extends Rereads {
  @Override
  protected Rig newRig() throws Exception {
    return new Rig(Shared.mysql(MySqlServer.gtids()));
  }
}

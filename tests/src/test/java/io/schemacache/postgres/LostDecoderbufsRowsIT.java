package io.schemacache.postgres;

/** The same losses through the plug-in that SQL and Java jobs have by default. */
class LostDecoderbufsRowsIT extends LostPostgresRowsIT {
  @Override
  protected boolean isPgoutput() {
    return false;
  }
}

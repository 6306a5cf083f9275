package io.schemacache.mysql.fix.xa;

import io.schemacache.mysql.fix.position.BinlogOrder;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;

/** An XA transaction, by its id and the place of its XA START. Immutable. */
public final class XaTransaction {
  final String id;
  final String file;
  final long position;

  XaTransaction(String id, String file, long position) {
    this.id = id;
    this.file = file;
    this.position = position;
  }

  public boolean startsBefore(BinlogOffset offset) {
    return BinlogOrder.BY_FILE.compare(BinlogOffset.ofBinlogFilePosition(file, position), offset)
        < 0;
  }

  public boolean isNotedIn(BinlogOffset offset) {
    return XaNotes.of(offset).open.stream()
        .anyMatch(noted -> noted.file.equals(file) && noted.position == position);
  }
}

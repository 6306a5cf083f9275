package io.schemacache.internal;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.kafka.connect.data.Struct;

/** What a comparison of the encoder with the Flink CDC on the class path found. */
public final class SelfCheck {
  private final Set<ColumnKind> differingKinds;
  private final boolean fractionsBefore1970;

  private SelfCheck(Set<ColumnKind> differingKinds, boolean fractionsBefore1970) {
    this.differingKinds = Collections.unmodifiableSet(differingKinds);
    this.fractionsBefore1970 = fractionsBefore1970;
  }

  /** Encodes sample values of every column kind both ways, and compares the bytes. */
  public static SelfCheck run() {
    StockRows stock = new StockRows();
    Set<ColumnKind> differing = EnumSet.noneOf(ColumnKind.class);
    for (ColumnKind kind : ColumnKind.values()) {
      if (!matches(stock, SelfCheckSamples.of(kind), kind == ColumnKind.CONVERTED)) {
        differing.add(kind);
      }
    }
    return new SelfCheck(
        differing,
        SelfCheckSamples.fractionsBefore1970().stream()
            .allMatch(row -> matches(stock, row, false)));
  }

  /** Returns the kinds for which the encoder must not be used. */
  public Set<ColumnKind> differingKinds() {
    return differingKinds;
  }

  /** Returns an encoder that refuses the values on which this Flink CDC throws. */
  public RowEncoder newEncoder() {
    return new RowEncoder(fractionsBefore1970);
  }

  private static boolean matches(StockRows stock, Struct row, boolean throughConverters) {
    try {
      RowType type = stock.infer(row);
      RowPlan plan =
          new RowPlanner(stock.converters(throughConverters), Collections.emptySet())
              .plan(row.schema(), type);
      // The encoder goes first, because stock consumes byte buffers.
      BinaryRecordData direct = new RowEncoder(true).encode(plan, row);
      return stock.convert(type, row).equals(direct);
    } catch (Exception | LinkageError e) {
      return false;
    }
  }
}

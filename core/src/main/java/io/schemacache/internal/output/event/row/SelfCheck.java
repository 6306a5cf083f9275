package io.schemacache.internal.output.event.row;

import io.schemacache.internal.plan.HandOver;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.kafka.connect.data.Struct;

/** What a comparison of the encoder with the Flink CDC on the class path found. */
public final class SelfCheck {
  private final Set<Capability> capabilities = new HashSet<>();
  private final Map<Capability, Throwable> failures = new HashMap<>();

  private SelfCheck() {}

  /** Encodes sample values for every capability both ways, and compares the bytes. */
  public static SelfCheck run() {
    Set<Capability> all = new HashSet<>(Arrays.asList(RowKind.values()));
    all.addAll(Arrays.asList(Capability.Values.values()));
    SelfCheck check = new SelfCheck();
    for (Capability capability : all) {
      try {
        if (matches(SelfCheckSamples.of(capability), capability == RowKind.CONVERTED, all)) {
          check.capabilities.add(capability);
        }
      } catch (Exception | LinkageError e) {
        check.failures.put(capability, e);
      }
    }
    return check;
  }

  /** Returns what the encoder does just as this release does. */
  public Set<Capability> capabilities() {
    return Collections.unmodifiableSet(capabilities);
  }

  /** Returns the kinds for which the encoder must not be used. */
  public Set<RowKind> differingKinds() {
    Set<RowKind> kinds = EnumSet.allOf(RowKind.class);
    kinds.removeIf(capabilities::contains);
    return kinds;
  }

  /** Returns what a differing kind threw, if any did. It holds no values but the samples. */
  public Optional<Throwable> cause() {
    // After a class has failed to load, later failures no longer say why.
    return differingKinds().stream()
        .map(failures::get)
        .filter(Objects::nonNull)
        .min(Comparator.comparing(failure -> failure instanceof NoClassDefFoundError));
  }

  static boolean matches(Struct row, boolean throughConverters, Set<Capability> assumed)
      throws Exception {
    StockRows stock = new StockRows();
    RowType type = stock.infer(row);
    RowPlan plan =
        new RowPlanner(stock.converters(throughConverters), assumed).plan(row.schema(), type);
    try {
      Rows direct =
          new RowEncoder(new DebeziumSchemaDataTypeInference(), assumed)
              .encode(plan, row, plan, null, false);
      return stock.convert(type, row).equals(direct.first);
    } catch (HandOver e) {
      return false;
    }
  }
}

package io.schemacache.pipeline.json;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.types.DataType;

/** One way in which a sink may write a type, and what we write in its place. */
public final class Spelling {
  final JsonValue right;

  /** Has stock's faults. It serves only for comparisons with stock. */
  final JsonValue stocks;

  public Spelling(JsonValue right, JsonValue stocks) {
    this.right = right;
    this.stocks = stocks;
  }

  /** Returns these ways, none of which has a fault. */
  public static List<Spelling> of(JsonValue... ways) {
    return Stream.of(ways).map(way -> new Spelling(way, way)).collect(Collectors.toList());
  }

  /** Returns the same way, for an array of the type. */
  public Spelling inArray(DataType element) {
    return new Spelling(JsonValues.array(element, right), JsonValues.array(element, stocks));
  }
}

package io.schemacache.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** What stands under one name of a row's JSON object. */
public final class JsonField {
  static final int NO_COLUMN = -1;

  final int column;

  /**
   * The JSON for a NULL, or for a field with no column. If it is null, such a field is left out.
   */
  final @Nullable String otherwise;

  private JsonField(int column, @Nullable String otherwise) {
    this.column = column;
    this.otherwise = otherwise;
  }

  /** Takes the JSON for a NULL, or null to leave the field out then. */
  public static JsonField column(int column, @Nullable String ifNull) {
    return new JsonField(column, ifNull);
  }

  public static JsonField constant(String json) {
    return new JsonField(NO_COLUMN, json);
  }

  public static JsonField text(String constant, Escapes escapes) {
    return constant(new String(new JsonBytes().quote(constant, escapes).finish(), UTF_8));
  }
}

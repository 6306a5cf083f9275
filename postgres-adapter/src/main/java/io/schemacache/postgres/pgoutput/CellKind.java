package io.schemacache.postgres.pgoutput;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.PostgresType;
import io.schemacache.postgres.text.Cells;
import org.jspecify.annotations.Nullable;

/**
 * The ways to read a cell of a tuple. A direct way takes the plain form alone, and leaves any other
 * text to stock.
 */
enum CellKind {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  TEXT,
  DATE,
  TIMESTAMP,
  ZONED_TIMESTAMP,
  /** Read by stock's code. The value may be mutable. */
  STOCK;

  /** Stock goes by the name of a domain's base type. */
  static CellKind of(PostgresType type) {
    if (!type.isRootType()) {
      return of(type.getParentType());
    }
    if (type.isArrayType() || type.isEnumType()) {
      return type.isArrayType() ? STOCK : TEXT;
    }
    switch (type.getName()) {
      case "bool":
        return BOOLEAN;
      case "int2":
      case "int4":
        return INT;
      case "int8":
      case "oid":
        return LONG;
      case "float4":
        return FLOAT;
      case "float8":
        return DOUBLE;
      case "numeric":
        return DECIMAL;
      case "text":
      case "varchar":
      case "bpchar":
      case "citext":
      case "uuid":
      case "json":
      case "jsonb":
      case "xml":
      case "inet":
      case "time":
        return TEXT;
      case "date":
        return DATE;
      case "timestamp":
        return TIMESTAMP;
      case "timestamptz":
        return ZONED_TIMESTAMP;
      default:
        return STOCK;
    }
  }

  /** Returns what stock's decoder makes of a text, or null if that is for stock to say. */
  @Nullable Object read(byte[] text, int at, int end) {
    switch (this) {
      case BOOLEAN:
        return (end - at == 1 && (text[at] == 't' || text[at] == 'f')) ? text[at] == 't' : null;
      case INT:
        return Cells.integer(text, at, end);
      case LONG:
        return Cells.bigInteger(text, at, end);
      case FLOAT:
        return Cells.isNumeral(text, at, end)
            ? Float.valueOf(new String(text, at, end - at, ISO_8859_1))
            : null;
      case DOUBLE:
        return Cells.isNumeral(text, at, end)
            ? Double.valueOf(new String(text, at, end - at, ISO_8859_1))
            : null;
      case DECIMAL:
        return Cells.decimal(text, at, end);
      case TEXT:
        return new String(text, at, end - at, UTF_8);
      case DATE:
        return end - at == Cells.DATE_LENGTH ? Cells.date(text, at) : null;
      case TIMESTAMP:
        return Cells.timestamp(text, at, end);
      case ZONED_TIMESTAMP:
        return Cells.zonedTimestamp(text, at, end);
      default:
        return null;
    }
  }
}

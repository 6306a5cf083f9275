package io.schemacache.mysql.binlog;

/** The ways to read a cell of a rows event. */
enum CellKind {
  /** A signed number of 1 to 4 bytes. */
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  /** Of at most 18 digits. */
  DECIMAL,
  DATE,
  DATETIME,
  TIMESTAMP,
  YEAR,
  ENUM,
  SET,
  /** Text, binary, JSON or geometry, after its length. The size is that of the length. */
  BYTES,
  /** Of fixed size, and read by stock's code, quirks and all. The value is immutable. */
  STOCK,
  /** The same, for a mutable value, which two images must not share. */
  STOCK_MUTABLE,
  /** Of unknown size, so that stock gets every event in which it is not NULL. */
  UNKNOWN
}

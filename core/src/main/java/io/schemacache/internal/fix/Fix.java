package io.schemacache.internal.fix;

import java.util.Locale;

/** One of stock's faults and our way around it, as a constant of an enum. */
public interface Fix {
  String name();

  /** Returns its one name, in the start-up line, the manual and its test. */
  default String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

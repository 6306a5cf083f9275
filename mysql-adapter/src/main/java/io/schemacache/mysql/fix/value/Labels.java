package io.schemacache.mysql.fix.value;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * The labels of an ENUM or a SET, as the server stores them. Debezium keeps a literal's escapes and
 * trailing spaces, and puts a backslash before each comma.
 */
public final class Labels {
  private static final String ESCAPES = "0bnrtZ";
  private static final String ESCAPED = "\0\b\n\r\t\032";

  private final List<String> labels;

  /** Takes the literals of the column's definition, with their quotes. */
  public Labels(List<String> literals) {
    this.labels = literals.stream().map(Labels::read).collect(Collectors.toList());
  }

  /** Index 0 is what the server stores for a label that it refused. */
  public String ofEnum(int index) {
    return index == 0 ? "" : labels.get(index - 1);
  }

  String ofSet(long bits) {
    StringJoiner members = new StringJoiner(",");
    for (long rest = bits; rest != 0; rest &= rest - 1) {
      members.add(labels.get(Long.numberOfTrailingZeros(rest)));
    }
    return members.toString();
  }

  private static String read(String literal) {
    StringBuilder label = new StringBuilder();
    char quote = literal.charAt(literal.length() - 1);
    for (int i = literal.indexOf(quote) + 1; i < literal.length() - 1; i++) {
      char next = literal.charAt(i);
      if (next == quote) {
        i++;
      } else if (next == '\\') {
        next = literal.charAt(++i);
        if (next == '%' || next == '_') {
          label.append('\\');
        } else if (ESCAPES.indexOf(next) >= 0) {
          next = ESCAPED.charAt(ESCAPES.indexOf(next));
        }
      }
      label.append(next);
    }
    return label.toString().replaceFirst(" +\\z", "");
  }
}

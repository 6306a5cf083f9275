package io.schemacache.postgres.fix.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.relational.TableId;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A relation message, with its names read as the UTF-8 that the server sends. */
public final class Relation {
  //   | 'R' | id: 4 | schema | table | replica identity: 1 | columns: 2 | then for each column:
  //   | flags: 1 | name | type: 4 | type modifier: 4 |           A name ends with a zero byte.

  public static final class Attribute {
    public final String name;
    public final int type;
    public final int modifier;

    /** Whether the old image of a change has it. */
    public final boolean inIdentity;

    private Attribute(ByteBuffer bytes) {
      this.inIdentity = (bytes.get() & 1) != 0;
      this.name = name(bytes);
      this.type = bytes.getInt();
      this.modifier = bytes.getInt();
    }
  }

  public final int id;
  public final TableId table;
  public final boolean hasFullIdentity;
  public final List<Attribute> attributes = new ArrayList<>();

  /** Leaves the message's position as it is. */
  Relation(ByteBuffer message) {
    ByteBuffer bytes = message.duplicate();
    bytes.get();
    this.id = bytes.getInt();
    this.table = new TableId(null, name(bytes), name(bytes));
    this.hasFullIdentity = bytes.get() == 'f';
    for (int left = bytes.getShort(); left > 0; left--) {
      attributes.add(new Attribute(bytes));
    }
  }

  public List<String> columnNames() {
    return attributes.stream().map(each -> each.name).collect(Collectors.toList());
  }

  boolean isAscii() {
    return Stream.concat(Stream.of(table.toString()), columnNames().stream())
        .allMatch(StandardCharsets.US_ASCII.newEncoder()::canEncode);
  }

  private static String name(ByteBuffer bytes) {
    ByteArrayOutputStream name = new ByteArrayOutputStream();
    for (byte next = bytes.get(); next != 0; next = bytes.get()) {
      name.write(next);
    }
    return new String(name.toByteArray(), UTF_8);
  }
}

package io.schemacache.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.relational.TableId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LastTableTest {
  @Test
  void eachRunOfOneTableAsksOnce() {
    LastTable<String> memo = new LastTable<>();
    List<String> asked = new ArrayList<>();
    List<String> answers = new ArrayList<>();
    for (String name : List.of("a/b.c", "a/b.c", "a.b/c", "x/c", "x/c", "a/b.c")) {
      TableId table = new TableId(name.split("/", 2)[0], null, name.split("/", 2)[1]);
      answers.add(
          memo.get(
              table,
              () -> {
                asked.add(name);
                return name;
              }));
    }
    assertThat(answers).containsExactly("a/b.c", "a/b.c", "a.b/c", "x/c", "x/c", "a/b.c");
    assertThat(asked).containsExactly("a/b.c", "a.b/c", "x/c", "a/b.c");
  }
}

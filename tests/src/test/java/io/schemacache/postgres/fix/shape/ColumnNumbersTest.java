package io.schemacache.postgres.fix.shape;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnNumbersTest {
  /** A catalog's column is {@code -} if it has been dropped. The known ones are numbered from 1. */
  @ParameterizedTest
  @CsvSource({
    "id fax,  id nick,   id nick,    '[1, 2]'",
    "id fax,  id nick,   id - nick,  '[1, 3]'",
    "id fax,  id fax,    id - fax,   '[1, 3]'",
    "id a b,  id b,      id - b,     '[1, 3]'",
    "id a b,  id b a,    id b a,     '[1, 2, 3]'",
    "id,      id a,      id a b,     '[1, 2]'",
    "id a,    id a,      id - b,     '[1, 2]'",
    "id a,    id a b c,  id a b,     none"
  })
  void aRenameIsToldFromADropAndAnAdd(
      String known, String relation, String catalog, String numbers) {
    assertThat(
            ColumnNumbers.of(
                    columns(relation), columns(known), columns(catalog), OptionalInt.empty())
                .map(found -> found.stream().map(column -> column.number).toList().toString())
                .orElse("none"))
        .isEqualTo(numbers);
  }

  private static List<Attribute> columns(String names) {
    List<Attribute> columns = new ArrayList<>();
    for (String name : names.split(" ", -1)) {
      Attribute column = new Attribute(name, 25, -1);
      column.number = columns.size() + 1;
      column.dropped = name.equals("-");
      column.required = !column.dropped;
      columns.add(column);
    }
    return columns;
  }
}

package io.schemacache.benchmarks;

import java.util.Arrays;

/** Reads a command-line word that names a constant. */
final class Choices {
  private Choices() {}

  static <E extends Enum<E>> E parse(Class<E> type, String word) {
    return Arrays.stream(type.getEnumConstants())
        .filter(choice -> choice.name().equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Unknown choice '"
                        + word
                        + "'. Use one of "
                        + Arrays.toString(type.getEnumConstants())));
  }
}

package io.schemacache.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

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

  /** Reads all words but the first. None stands for every constant. */
  static <E extends Enum<E>> List<E> parseAll(Class<E> type, String[] args) {
    return args.length <= 1
        ? List.of(type.getEnumConstants())
        : Stream.of(args).skip(1).map(word -> parse(type, word)).toList();
  }
}

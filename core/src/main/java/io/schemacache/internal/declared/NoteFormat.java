package io.schemacache.internal.declared;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.ThrowingConsumer;

/** Bytes as keys of an offset. This is a stored format. */
final class NoteFormat {
  //   A note is a key, with the value 0, since stock parses each of a Postgres offset as a number:
  //   <prefix><part's number>.<part>
  //   The parts are the Base64 of the bytes, deflated.

  /** Jackson refuses a key of more than 50,000 characters. */
  private static final int PART = 20_000;

  private final String prefix;

  NoteFormat(String prefix) {
    this.prefix = prefix;
  }

  Map<String, String> write(ThrowingConsumer<DataOutputView, IOException> content)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputViewStreamWrapper out =
        new DataOutputViewStreamWrapper(
            new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
      content.accept(out);
    }
    String text = Base64.getEncoder().encodeToString(bytes.toByteArray());
    Map<String, String> notes = new HashMap<>();
    for (int at = 0; at < text.length(); at += PART) {
      notes.put(
          String.format(
              Locale.ROOT,
              "%s%06d.%s",
              prefix,
              at / PART,
              text.substring(at, Math.min(at + PART, text.length()))),
          "0");
    }
    return notes;
  }

  /** Takes the notes out of an offset, and reads them if there are any. */
  <T> Optional<T> take(
      Map<String, String> offset, FunctionWithException<DataInputView, T, IOException> content)
      throws IOException {
    String text =
        offset.keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .sorted()
            .map(key -> key.substring(key.lastIndexOf('.') + 1))
            .collect(Collectors.joining());
    if (!offset.keySet().removeIf(key -> key.startsWith(prefix))) {
      return Optional.empty();
    }
    try (DataInputViewStreamWrapper in =
        new DataInputViewStreamWrapper(
            new BufferedInputStream(
                new InflaterInputStream(
                    new ByteArrayInputStream(Base64.getDecoder().decode(text)))))) {
      return Optional.of(content.apply(in));
    }
  }
}

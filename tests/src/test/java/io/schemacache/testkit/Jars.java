package io.schemacache.testkit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Makes releases that do not exist. */
public final class Jars {
  private Jars() {}

  /**
   * Returns a copy of a jar in which a private member has another name, in its class's constant
   * pool.
   */
  public static Path withRenamedMember(Path original, Path folder, String owner, String member)
      throws IOException {
    Path jar =
        Files.copy(
            original, Files.createTempDirectory(folder, "lib").resolve(original.getFileName()));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Path file = zip.getPath(owner + ".class");
      Files.writeString(
          file,
          Files.readString(file, StandardCharsets.ISO_8859_1)
              .replace(member, member.toUpperCase(Locale.ROOT)),
          StandardCharsets.ISO_8859_1);
    }
    return jar;
  }
}

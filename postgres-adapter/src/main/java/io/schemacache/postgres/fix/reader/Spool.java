package io.schemacache.postgres.fix.reader;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait their turn: the first mebibyte in memory, and the rest in a temporary file.
 */
final class Spool implements Closeable {
  private static final int IN_MEMORY = 1 << 20;

  /** A message and its position. */
  static final class Entry {
    final long lsn;
    final byte[] bytes;

    Entry(long lsn, byte[] bytes) {
      this.lsn = lsn;
      this.bytes = bytes;
    }
  }

  private final Deque<Entry> first = new ArrayDeque<>();
  private long bytes;
  private long inFile;
  private @Nullable FileChannel file;
  private @Nullable DataOutputStream out;
  private @Nullable DataInputStream in;

  /** All messages are added before the first is taken. */
  void add(Entry entry) throws IOException {
    bytes += entry.bytes.length;
    if (bytes <= IN_MEMORY) {
      first.add(entry);
      return;
    }
    if (out == null) {
      file =
          FileChannel.open(
              Files.createTempFile("schema-cache", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }
    out.writeLong(entry.lsn);
    out.writeInt(entry.bytes.length);
    out.write(entry.bytes);
    inFile++;
  }

  /** Returns null after the last. */
  @Nullable Entry take() throws IOException {
    if (!first.isEmpty() || inFile == 0) {
      return first.poll();
    }
    if (in == null) {
      requireNonNull(out).flush();
      in =
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(requireNonNull(file).position(0))));
    }
    inFile--;
    Entry entry = new Entry(in.readLong(), new byte[in.readInt()]);
    in.readFully(entry.bytes);
    return entry;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}

package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One event's body, read into a fixed array so that stock can be given the same bytes afterwards.
 * Nothing is allocated on the word of the event's length.
 */
final class EventBody {
  /**
   * A server cuts a statement's rows into events of 8 KiB. A larger one is one row of large values.
   */
  static final int CAPACITY = 256 << 10;

  /** Has a word of slack, so that a number of any width can be read as a long. */
  final byte[] bytes = new byte[CAPACITY + 8];

  private final ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  private int expected;
  private int length;
  private int streamPosition;
  private @Nullable IOException failure;

  /**
   * Reads and replays a made-up event, so that a client that has changed fails before a real one is
   * consumed.
   */
  void tryOut() throws ReflectiveOperationException {
    ByteArrayInputStream in = new ByteArrayInputStream(new byte[] {1});
    in.enterBlock(1);
    try {
      if (!fits(in) || !read(in) || replay().read() != 1) {
        throw new ReflectiveOperationException("The binlog client's stream has changed");
      }
    } catch (IOException e) {
      throw new ReflectiveOperationException(e);
    }
  }

  /** Whether {@link #read} may be called. */
  static boolean fits(ByteArrayInputStream in) {
    int length = ClientAccess.blockLength(in);
    return length >= 0 && length <= CAPACITY;
  }

  /** Returns false if the stream ended or failed first, which {@link #replayTo} will repeat. */
  boolean read(ByteArrayInputStream in) {
    expected = ClientAccess.blockLength(in);
    streamPosition = in.getPosition();
    length = 0;
    failure = null;
    try {
      while (length < expected) {
        int count = in.read(bytes, length, expected - length);
        if (count < 0) {
          break;
        }
        length += count;
      }
    } catch (IOException e) {
      failure = e;
    }
    return length == expected;
  }

  int length() {
    return length;
  }

  /** Returns an unsigned number of 1 to 8 bytes. */
  long littleEndian(int at, int size) {
    return words.getLong(at) & (-1L >>> (64 - 8 * size));
  }

  long bigEndian(int at, int size) {
    return Long.reverseBytes(words.getLong(at)) >>> (64 - 8 * size);
  }

  byte[] copy(int at, int size) {
    return Arrays.copyOfRange(bytes, at, at + size);
  }

  /** Whether the body has exactly these bytes. */
  boolean is(byte[] other) {
    return ByteBuffer.wrap(bytes, 0, length).equals(ByteBuffer.wrap(other));
  }

  boolean isSame(int at, int other, int size) {
    int done = 0;
    while (size - done > 8 && words.getLong(at + done) == words.getLong(other + done)) {
      done += 8;
    }
    int rest = size - done;
    return rest <= 8 && littleEndian(at + done, rest) == littleEndian(other + done, rest);
  }

  /** Returns what stock's decoder would have made of the client's stream, or throws its failure. */
  <T extends EventData> T replayTo(EventDataDeserializer<T> stock) throws IOException {
    T result = stock.deserialize(replay());
    if (failure != null) {
      throw failure; // The client would have met it in skipping what its decoder left.
    }
    return result;
  }

  /** Returns a stream that acts as the client's would have, down to its error messages. */
  private ByteArrayInputStream replay() {
    ByteArrayInputStream in =
        new ByteArrayInputStream(
            // The JDK's own stream of an array takes a lock for each byte.
            new InputStream() {
              private int at;

              @Override
              public int read() throws IOException {
                return at < length ? bytes[at++] & 0xFF : end();
              }

              @Override
              public int read(byte[] target, int offset, int count) throws IOException {
                if (at == length) {
                  return end();
                }
                int taken = Math.min(count, length - at);
                System.arraycopy(bytes, at, target, offset, taken);
                at += taken;
                return taken;
              }

              @Override
              public int available() {
                return length - at;
              }
            });
    in.enterBlock(expected);
    ClientAccess.setPosition(in, streamPosition);
    return in;
  }

  private int end() throws IOException {
    if (failure != null) {
      throw failure;
    }
    return -1;
  }
}

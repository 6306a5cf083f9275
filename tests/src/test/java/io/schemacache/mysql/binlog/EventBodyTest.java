package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.event.XidEventData;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EventBodyTest {
  private final EventBody body = new EventBody();

  @Test
  void aBodyFitsUpToTheCapacity() {
    assertThat(EventBody.fits(trickle(new byte[0], 0))).isTrue();
    assertThat(EventBody.fits(trickle(new byte[0], EventBody.CAPACITY))).isTrue();
    assertThat(EventBody.fits(trickle(new byte[0], EventBody.CAPACITY + 1))).isFalse();
    assertThat(EventBody.fits(new ByteArrayInputStream(new byte[0]))).isFalse();
  }

  @Test
  void aBodyThatComesInPiecesIsReadToItsEndAndNoFurther() {
    byte[] bytes = new byte[EventBody.CAPACITY + 1];
    new Random(1).nextBytes(bytes);

    assertThat(body.read(trickle(bytes, EventBody.CAPACITY))).isTrue();

    assertThat(body.length()).isEqualTo(EventBody.CAPACITY);
    assertThat(body.copy(0, body.length())).isEqualTo(Arrays.copyOf(bytes, body.length()));
  }

  @Test
  void cellsAreTheSameOnlyIfEveryByteIs() {
    for (int size = 1; size <= 32; size++) {
      for (int changed = 0; changed <= size; changed++) {
        byte[] bytes = new byte[128];
        bytes[64 + changed] = 1;
        body.read(trickle(bytes, bytes.length));

        assertThat(body.isSame(24, 64, size)).isEqualTo(changed == size);
        assertThat(body.isSame(64, 24, size)).isEqualTo(changed == size);
      }
    }
  }

  @Test
  void stockGetsEveryByteBeforeTheStreamsFailure() {
    int[] first = {-1};
    assertThat(body.read(trickle(new byte[1], 2))).isFalse();

    assertThatThrownBy(
            () ->
                body.replayTo(
                    in -> {
                      first[0] = in.read();
                      return new XidEventData();
                    }))
        .hasMessage("reset");
    assertThat(first[0]).isZero();
  }

  /**
   * Returns a stream inside an event's body. It gives up to 100 bytes at a time, and then fails.
   */
  private static ByteArrayInputStream trickle(byte[] bytes, int declaredLength) {
    InputStream all = new java.io.ByteArrayInputStream(bytes);
    ByteArrayInputStream in =
        new ByteArrayInputStream(
            new InputStream() {
              @Override
              public int read() throws IOException {
                return orFail(all.read());
              }

              @Override
              public int read(byte[] target, int offset, int length) throws IOException {
                Objects.checkFromIndexSize(offset, length, target.length);
                return orFail(all.read(target, offset, Math.min(length, 100)));
              }

              private int orFail(int result) throws IOException {
                if (result < 0) {
                  throw new IOException("reset");
                }
                return result;
              }
            });
    in.enterBlock(declaredLength);
    return in;
  }
}

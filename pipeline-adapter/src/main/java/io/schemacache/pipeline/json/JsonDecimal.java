package io.schemacache.pipeline.json;

import io.schemacache.internal.row.RowView;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.types.DecimalType;

/** Writes a decimal as {@link BigDecimal} would, and the usual ones without making any. */
final class JsonDecimal implements JsonValue {
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  /** A smaller number, with more zeros after its point, gets an exponent. */
  private static final int PLAIN_PLACES = 6;

  private final int scale;
  private final boolean isCompact;
  private final boolean stripsZeros;
  private final boolean isPlain;

  JsonDecimal(DecimalType type, boolean stripsZeros, boolean isPlain) {
    this.scale = type.getScale();
    this.isCompact = DecimalData.isCompact(type.getPrecision());
    this.stripsZeros = stripsZeros;
    this.isPlain = isPlain;
  }

  @Override
  public void write(RowView row, int start, long slot, JsonBytes out) {
    if (isCompact) {
      write(slot, out);
    } else if (RowView.length(slot) < 8) {
      // Its bytes are big-endian.
      write(
          Long.reverseBytes(row.words.getLong(RowView.offset(start, slot)))
              >> (64 - 8 * RowView.length(slot)),
          out);
    } else {
      write(new BigDecimal(new BigInteger(row.bytesOf(start, slot)), scale), out);
    }
  }

  private void write(long unscaled, JsonBytes out) {
    long size = Math.abs(unscaled);
    int places = scale;
    for (; stripsZeros && places > 0 && size % 10 == 0; places--) {
      size /= 10;
    }
    if (places >= POWERS.length
        || (places > PLAIN_PLACES && size < POWERS[places - PLAIN_PLACES])
        || (stripsZeros && size % 10 == 0)) {
      write(BigDecimal.valueOf(unscaled, scale), out);
      return;
    }
    if (unscaled < 0) {
      out.put('-');
    }
    out.number(size / POWERS[places]);
    if (places > 0) {
      out.put('.').digits(size, places);
    }
  }

  private void write(BigDecimal value, JsonBytes out) {
    BigDecimal shown = stripsZeros ? value.stripTrailingZeros() : value;
    out.put(isPlain ? shown.toPlainString() : shown.toString());
  }
}

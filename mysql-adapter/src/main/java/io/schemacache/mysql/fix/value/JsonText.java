package io.schemacache.mysql.fix.value;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonFormatter;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Locale;

/**
 * Prints the times and bytes in a binary JSON document as the server does. The binlog client drops
 * a time's digits, garbles a negative one, and leaves out the tag before bytes.
 */
final class JsonText extends JsonBinary {
  private JsonText(byte[] document) {
    super(document);
  }

  static String of(byte[] document) {
    JsonStringFormatter text = new JsonStringFormatter();
    try {
      new JsonText(document).parse(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.getString();
  }

  //   | year * 13 + month: 17 | day: 5 | hour: 5 | minute: 6 | second: 6 | microseconds: 24 |
  @Override
  protected void parseDatetime(JsonFormatter text) throws IOException {
    long packed = readInt64();
    long months = packed >>> 46;
    text.value(
        String.format(
                Locale.ROOT, "%04d-%02d-%02d ", months / 13, months % 13, (packed >>> 41) & 31)
            + timeOf(packed & ((1L << 41) - 1)));
  }

  @Override
  protected void parseTime(JsonFormatter text) throws IOException {
    long packed = readInt64();
    text.value((packed < 0 ? "-" : "") + timeOf(Math.abs(packed)));
  }

  @Override
  protected void parseOpaqueValue(ColumnType type, int length, JsonFormatter text)
      throws IOException {
    super.parseOpaqueValue(
        type,
        length,
        new JsonStringFormatter() {
          @Override
          public void valueOpaque(ColumnType same, byte[] bytes) {
            Base64.Encoder lines = Base64.getMimeEncoder(76, new byte[] {'\n'});
            text.value("base64:type" + type.getCode() + ":" + lines.encodeToString(bytes));
          }
        });
  }

  private static String timeOf(long packed) {
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d.%06d",
        packed >>> 36,
        (packed >>> 30) & 63,
        (packed >>> 24) & 63,
        packed & 0xFFFFFF);
  }
}

package io.schemacache.internal.reread;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Forwarding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/** Stock's state of an enumerator, with our notes. */
public final class NotedState {
  //   This is a stored format. The notes follow stock's bytes, which stock reads to their own end:
  //   | stock's | served | pending tables | their shapes | gone | length of stock's: 4 | mark: 8 |
  //   Each of the four is | texts: 4 | each text |. Without notes, the bytes are stock's alone.
  private static final long MARK = ByteBuffer.wrap("schcach1".getBytes(US_ASCII)).getLong();
  private static final int TAIL = 12;

  final Object stock;
  final RereadNotes notes;

  private NotedState(Object stock, RereadNotes notes) {
    this.stock = stock;
    this.notes = notes;
  }

  static NotedState of(Object state) {
    return state instanceof NotedState
        ? (NotedState) state
        : new NotedState(state, RereadNotes.NONE);
  }

  static Object forFlink(Object stock, RereadNotes notes) {
    return notes.isEmpty() ? stock : new NotedState(stock, notes);
  }

  /**
   * Returns a serializer that takes and gives stock's states and ours. Flink looks into neither.
   */
  @SuppressWarnings("unchecked")
  public static <C> SimpleVersionedSerializer<C> around(SimpleVersionedSerializer<C> stock) {
    return Forwarding.to(SimpleVersionedSerializer.class, stock)
        .on(
            "serialize",
            (arguments, call) ->
                arguments[0] instanceof NotedState
                    ? write(stock.serialize((C) of(arguments[0]).stock), of(arguments[0]).notes)
                    : call.call())
        .on(
            "deserialize",
            (arguments, call) -> forFlink(requireNonNull(call.call()), read((byte[]) arguments[1])))
        .build();
  }

  private static byte[] write(byte[] stocks, RereadNotes notes) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(stocks.length + 256);
    out.write(stocks);
    for (Collection<String> texts :
        Arrays.asList(notes.served, notes.pending.keySet(), notes.pending.values(), notes.gone)) {
      out.writeInt(texts.size());
      for (String text : texts) {
        StringValue.writeString(text, out);
      }
    }
    out.writeInt(stocks.length);
    out.writeLong(MARK);
    return out.getCopyOfBuffer();
  }

  private static RereadNotes read(byte[] bytes) throws IOException {
    if (bytes.length < TAIL || ByteBuffer.wrap(bytes).getLong(bytes.length - 8) != MARK) {
      return RereadNotes.NONE;
    }
    int start = ByteBuffer.wrap(bytes).getInt(bytes.length - TAIL);
    DataInputView in = new DataInputDeserializer(bytes, start, bytes.length - start);
    List<String> served = texts(in);
    List<String> tables = texts(in);
    Iterator<String> shapes = texts(in).iterator();
    Map<String, String> pending = new TreeMap<>();
    tables.forEach(table -> pending.put(table, shapes.next()));
    return new RereadNotes(served, pending, new TreeSet<>(texts(in)));
  }

  private static List<String> texts(DataInputView in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(StringValue.readString(in));
    }
    return texts;
  }
}

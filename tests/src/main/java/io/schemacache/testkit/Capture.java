package io.schemacache.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/** Replays records from a real MySQL server, in the form that they had in the live stream. */
public final class Capture {
  public static final int DATA_CHANGES = 22;

  private final JsonConverter json = new JsonConverter();

  /** Live, the snapshot has one instance of a schema and the binlog another, for both images. */
  private final Map<String, Schema> envelopes = new HashMap<>();

  private Capture() {
    json.configure(Map.of("schemas.enable", "true"), false);
  }

  public static List<SourceRecord> records() {
    return records(UnaryOperator.identity());
  }

  /** Returns the records after an edit to each one's JSON, such as another table name. */
  public static List<SourceRecord> records(UnaryOperator<String> edit) {
    Capture capture = new Capture();
    ObjectMapper mapper = new ObjectMapper();
    List<SourceRecord> records = new ArrayList<>();
    try {
      for (String line : text("records.jsonl").lines().toList()) {
        // The official jar relocates Connect's logical type names along with its classes.
        String relocated =
            line.replaceAll(
                "org[.]apache[.]kafka[.]connect[.]data[.]Decimal", Decimal.LOGICAL_NAME);
        records.add(capture.record(mapper.readTree(edit.apply(relocated))));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return records;
  }

  private static String text(String file) throws IOException {
    try (InputStream in = Capture.class.getResourceAsStream("/capture/" + file)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private SourceRecord record(JsonNode line) {
    String topic = line.get("topic").asText();
    SchemaAndValue key = json.toConnectData(topic, line.get("key").toString().getBytes(UTF_8));
    Struct value =
        (Struct) json.toConnectData(topic, line.get("value").toString().getBytes(UTF_8)).value();
    if (value.schema().field("op") != null) {
      value = liveEnvelope(value, line);
    }
    return new SourceRecord(
        Map.of(), Map.of(), topic, key.schema(), key.value(), value.schema(), value);
  }

  private Struct liveEnvelope(Struct parsed, JsonNode line) {
    String phase = parsed.getString("op").equals("r") ? "snapshot" : "binlog";
    Schema schema =
        envelopes.computeIfAbsent(
            phase + line.get("value").get("schema"), key -> withOneRowSchema(parsed.schema()));
    Struct envelope = new Struct(schema);
    for (Field field : schema.fields()) {
      Object value = parsed.getWithoutDefault(field.name());
      if (value != null) {
        envelope.put(
            field,
            isImage(field)
                ? liveRow((Struct) value, field.schema(), line.path("nulls").path(field.name()))
                : value);
      }
    }
    return envelope;
  }

  private static Schema withOneRowSchema(Schema envelope) {
    SchemaBuilder row =
        SchemaBuilder.struct().name(envelope.field("after").schema().name()).optional();
    envelope
        .field("after")
        .schema()
        .fields()
        .forEach(field -> row.field(field.name(), field.schema()));
    Schema shared = row.build();
    SchemaBuilder copy = SchemaBuilder.struct().name(envelope.name());
    envelope
        .fields()
        .forEach(field -> copy.field(field.name(), isImage(field) ? shared : field.schema()));
    return copy.build();
  }

  private static boolean isImage(Field field) {
    return field.name().equals("before") || field.name().equals("after");
  }

  private static Struct liveRow(Struct parsed, Schema schema, JsonNode nulls) {
    Set<String> nullColumns = new HashSet<>();
    nulls.forEach(name -> nullColumns.add(name.asText()));
    Struct row = new Struct(schema);
    for (Field field : schema.fields()) {
      if (!nullColumns.contains(field.name())) {
        Object value = parsed.get(field.name());
        row.put(
            field,
            value instanceof byte[] bytes && field.schema().name() == null
                ? ByteBuffer.wrap(bytes)
                : value);
      }
    }
    return row;
  }
}

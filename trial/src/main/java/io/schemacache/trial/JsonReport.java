package io.schemacache.trial;

import java.io.IOException;
import java.util.Locale;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.json.JsonWriteFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** A {@link Report} for programs. */
final class JsonReport {
  private JsonReport() {}

  static String of(Report report) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    ObjectNode json =
        mapper
            .createObjectNode()
            .put("verdict", report.verdict.name().toLowerCase(Locale.ROOT))
            .put("summary", report.summary)
            .put("changes", report.changes);
    ArrayNode tables = json.putArray("tables");
    report.tables.forEach(table -> describe(table, tables.addObject()));
    if (report.stockTiming == null || report.cachedTiming == null) {
      json.putNull("speed");
    } else {
      ObjectNode speed = json.putObject("speed").put("measures", "the source alone");
      describe(report.stockTiming, speed.putObject("stock"));
      describe(report.cachedTiming, speed.putObject("cached"));
    }
    ArrayNode warnings = json.putArray("warnings");
    report.hazards.forEach(
        (hazard, places) ->
            places.forEach(
                warnings.addObject().put("id", hazard.id).put("text", hazard.text).putArray("where")
                    ::add));
    return mapper
            .writerWithDefaultPrettyPrinter()
            .with(JsonWriteFeature.ESCAPE_NON_ASCII)
            .writeValueAsString(json)
        + System.lineSeparator();
  }

  private static void describe(Report.Table table, ObjectNode json) {
    json.put("table", table.name)
        .put("changes", table.changes)
        .put("identical", (table.changes == 0 && table.identical) ? null : table.identical)
        .put("corrected", table.corrected)
        .put("fast", table.fast);
    table.correctedColumns.forEach(json.putArray("correctedColumns")::add);
    ArrayNode reasons = json.putArray("slow");
    for (Report.Slow slow : table.slow) {
      reasons
          .addObject()
          .put("changes", slow.changes)
          .put("reason", slow.reason.name())
          .put("detail", slow.detail)
          .put("remedy", slow.reason.remedy());
    }
  }

  private static void describe(Timing timing, ObjectNode json) {
    json.put("rowsPerSecond", timing.rowsPerSecond())
        .put("cpuMicrosPerRow", timing.cpuMicrosPerRow())
        .put("sourceTaskBusyPercent", timing.taskBusyPercent())
        .put("logReaderBusyPercent", timing.readerBusyPercent())
        .put("limit", timing.limit());
  }
}

package io.schemacache.trial;

import static io.schemacache.trial.Hazard.Scope.COLUMNS;
import static io.schemacache.trial.Hazard.Scope.NOTHING;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What stock's MySQL source gets wrong. The conditions are on {@code information_schema.columns}.
 */
final class MySqlHazards {
  private MySqlHazards() {}

  static List<Hazard> of(PipelineFile pipeline, Map<String, String> variables) {
    return Arrays.asList(
        new Hazard(
            "row-image",
            NOTHING,
            !"FULL".equals(variables.getOrDefault("binlog_row_image", "FULL")),
            "TRUE",
            "binlog_row_image is not FULL, which fails the job."),
        new Hazard(
            "compression",
            NOTHING,
            "ON".equals(variables.get("binlog_transaction_compression")),
            "TRUE",
            "binlog_transaction_compression is ON: the first compressed change stalls the job, with no error."),
        new Hazard(
            "partial-json",
            COLUMNS,
            "PARTIAL_JSON".equals(variables.get("binlog_row_value_options")),
            "data_type = 'json'",
            "binlog_row_value_options is PARTIAL_JSON: an update in place is lost, with no error."),
        new Hazard(
            "invisible-column",
            COLUMNS,
            true,
            "extra LIKE '%INVISIBLE%'",
            "An invisible column is NULL in the snapshot, or fails the job if it is the last."),
        new Hazard(
            "set-with-transform",
            COLUMNS,
            pipeline.transforms,
            "data_type = 'set'",
            "A SET column fails the job if its table has a transform."),
        new Hazard(
            "time-range",
            COLUMNS,
            true,
            "data_type = 'time'",
            "A TIME comes out wrong if it is negative, or above 596 hours."),
        new Hazard(
            "zero-year",
            COLUMNS,
            true,
            "data_type = 'year'",
            "YEAR 0000 is 2000 in the snapshot, and 1900 in the binlog."),
        new Hazard(
            "zero-timestamp",
            COLUMNS,
            true,
            "data_type = 'timestamp' AND is_nullable = 'YES'",
            "A zero TIMESTAMP is NULL in the snapshot, and 1970-01-01 in the binlog."),
        new Hazard(
            "moved-column",
            NOTHING,
            true,
            "TRUE",
            "Moving a column with ALTER TABLE ... MODIFY ... AFTER swaps columns' values."),
        new Hazard(
            "added-zerofill",
            NOTHING,
            true,
            "TRUE",
            "Adding an INT ZEROFILL column fails the job."));
  }
}

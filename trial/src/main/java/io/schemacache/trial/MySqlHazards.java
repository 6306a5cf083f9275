package io.schemacache.trial;

import static io.schemacache.trial.Hazard.Scope.COLUMNS;
import static io.schemacache.trial.Hazard.Scope.TABLES;

import java.util.Arrays;
import java.util.List;

/**
 * What stock's MySQL source gets wrong. The conditions are on {@code information_schema.columns}.
 */
final class MySqlHazards {
  private MySqlHazards() {}

  static List<Hazard> of(PipelineFile pipeline) {
    return Arrays.asList(
        new Hazard(
            "cascade",
            TABLES,
            true,
            "(c.table_schema, c.table_name) IN (SELECT constraint_schema, table_name FROM information_schema.referential_constraints"
                + " WHERE update_rule IN ('CASCADE', 'SET NULL') OR delete_rule IN ('CASCADE', 'SET NULL'))",
            "The binlog does not have the changes that a foreign key's cascade makes."),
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
            "A zero TIMESTAMP is NULL in the snapshot, and 1970-01-01 in the binlog."));
  }
}

package io.schemacache.trial;

import static io.schemacache.trial.Hazard.Scope.COLUMNS;
import static io.schemacache.trial.Hazard.Scope.TABLES;

import java.util.Arrays;
import java.util.List;

/** What a MySQL job can meet. The conditions are on {@code information_schema.columns}. */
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
            "time-range",
            COLUMNS,
            true,
            "data_type = 'time'",
            "The job would stop at a TIME below zero or above 24 hours."),
        new Hazard(
            "tinyint-boolean",
            COLUMNS,
            !pipeline.options.containsKey("treat-tinyint1-as-boolean.enabled"),
            "column_type = 'tinyint(1)'",
            "The job would stop at a TINYINT(1) that is neither 0 nor 1, unless treat-tinyint1-as-boolean.enabled is set."),
        new Hazard(
            "corrected-column",
            COLUMNS,
            true,
            "data_type IN ('set', 'float') OR extra LIKE '%INVISIBLE%'",
            "The stock source gets a SET, a FLOAT or an invisible column wrong. Schema Cache corrects it."));
  }
}

package io.schemacache.trial;

import static io.schemacache.trial.Hazard.Scope.COLUMNS;
import static io.schemacache.trial.Hazard.Scope.NOTHING;
import static io.schemacache.trial.Hazard.Scope.TABLES;

import io.schemacache.postgres.fix.table.WeakIdentities;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/**
 * What a Postgres job can meet. The conditions are on a namespace {@code n}, its table {@code c},
 * its column {@code a}, that column's {@code base} type and {@code modifier} beneath any domain or
 * array, and the publication's entry {@code p}.
 */
final class PostgresHazards {
  private PostgresHazards() {}

  static List<Hazard> of(PipelineFile pipeline, int serverVersion, WeakIdentities weak)
      throws SQLException {

    return Arrays.asList(
        new Hazard("replica-identity", NOTHING, !weak.isEmpty(), "TRUE", weak.describe()),
        new Hazard(
            "twin-columns",
            COLUMNS,
            true,
            "EXISTS (SELECT FROM pg_attribute twin WHERE twin.attrelid = c.oid AND twin.attnum <> a.attnum AND lower(twin.attname) = lower(a.attname))",
            "The job would stop, because two columns' names differ only in letter case."),
        new Hazard(
            "array-dimensions",
            COLUMNS,
            true,
            "a.attndims > 1",
            "The job would stop at an array of several dimensions."),
        new Hazard(
            "corrected-column",
            COLUMNS,
            true,
            "base = 'timestamptz' OR (base = 'numeric' AND (modifier = -1 OR (modifier - 4) >> 16 > 38))",
            "The stock source gets a timestamptz, and a numeric with no precision or one above 38, wrong. Schema Cache corrects them."),
        new Hazard(
            "absent-column",
            COLUMNS,
            true,
            serverVersion >= 18
                ? "a.attname <> ALL (p.attnames)"
                : "a.attgenerated <> ''"
                    + (serverVersion >= 15 ? " OR a.attname <> ALL (p.attnames)" : ""),
            "The log lacks a generated or unpublished column, so Schema Cache leaves it out of the declaration."),
        new Hazard(
            "twin-schemas",
            TABLES,
            true,
            "EXISTS (SELECT FROM pg_class twin JOIN pg_namespace other ON other.oid = twin.relnamespace WHERE twin.relname = c.relname AND twin.relkind = 'r' AND other.oid <> n.oid AND other.nspname LIKE n.nspname ESCAPE '')",
            "The _ in the schema's name matches another schema with a table of this name, which fails the snapshot."),
        new Hazard(
            "table-name",
            TABLES,
            true,
            "n.nspname || c.relname ~ '[[:space:].''\"`\\\\]'",
            "A space, a dot, a quote or a backslash in a table's name can fail the job."),
        new Hazard(
            "corrected-name",
            TABLES,
            true,
            "n.nspname || c.relname ~ '[^\\x01-\\x7f]|[$]'",
            "The stock source loses the changes of a table with $ or a letter beyond ASCII in its or its schema's name. Schema Cache gives them."),
        new Hazard(
            "partitions",
            TABLES,
            true,
            "c.relkind = 'p' AND NOT c.relispartition AND p.pubname IS NULL",
            "The stock source loses the rows of a partition that is added later. Schema Cache gives them, and stops the job if one is attached with rows in it."),
        new Hazard(
            "deferrable-key",
            TABLES,
            true,
            "EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p' AND condeferrable)",
            "While a statement shifts a DEFERRABLE key, two rows share it. A sink that keeps rows by key loses one."),
        new Hazard(
            "alter-table",
            NOTHING,
            "false".equalsIgnoreCase(pipeline.options.get("schema-change.enabled")),
            "TRUE",
            "A new column would be left out, and a dropped or renamed one would stop the job. Take schema-change.enabled out to have the sink follow."));
  }
}

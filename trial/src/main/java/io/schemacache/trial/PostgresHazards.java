package io.schemacache.trial;

import static io.schemacache.trial.Hazard.Scope.COLUMNS;
import static io.schemacache.trial.Hazard.Scope.NOTHING;
import static io.schemacache.trial.Hazard.Scope.TABLES;

import java.util.Arrays;
import java.util.List;

/**
 * What stock's Postgres source gets wrong. The conditions are on a namespace {@code n}, its table
 * {@code c}, its column {@code a}, that column's {@code base} type and {@code modifier} beneath any
 * domain or array, and the publication's entry {@code p}.
 */
final class PostgresHazards {
  private PostgresHazards() {}

  /** Returns the condition for a decimal whose scale changes with each value. */
  static String bareNumeric(PipelineFile pipeline) {
    return pipeline
            .options
            .getOrDefault("debezium.decimal.handling.mode", "precise")
            .equalsIgnoreCase("precise")
        ? "base = 'numeric' AND modifier = -1"
        : "FALSE";
  }

  static List<Hazard> of(PipelineFile pipeline, int serverVersion) {
    String laterColumn =
        "SELECT FROM pg_attribute later WHERE later.attrelid = c.oid AND later.attnum > a.attnum AND NOT later.attisdropped";
    return Arrays.asList(
        new Hazard(
            "replica-identity",
            TABLES,
            true,
            "c.relreplident <> 'f' AND c.relkind = 'r'",
            "REPLICA IDENTITY is not FULL: an UPDATE fails the job, and a DELETE has zeros in place of values."),
        new Hazard(
            "bare-numeric",
            COLUMNS,
            true,
            bareNumeric(pipeline),
            "A numeric with no precision gives wrong values or NULLs, or fails the job. debezium.decimal.handling.mode: string avoids it."),
        new Hazard(
            "wide-numeric",
            COLUMNS,
            true,
            "base = 'numeric' AND (modifier - 4) >> 16 > 38",
            "A numeric with a precision above 38 gives wrong values or NULLs, or fails the job."),
        new Hazard(
            "timestamptz",
            COLUMNS,
            true,
            "base = 'timestamptz'",
            "A timestamptz is written in a form that its declared type cannot read."),
        new Hazard(
            "generated-column",
            COLUMNS,
            true,
            "a.attgenerated = 's' AND EXISTS (" + laterColumn + " AND later.attgenerated = '')",
            "The columns after a generated one are shifted in the stream."),
        new Hazard(
            "unpublished-column",
            COLUMNS,
            serverVersion >= 15,
            "a.attgenerated = '' AND a.attname <> ALL (p.attnames)",
            "The publication leaves a column out, so later ones are shifted in the stream."),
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
            "A partition that is added later stops the job until that is submitted again, unless the publication has publish_via_partition_root."),
        new Hazard(
            "deferrable-key",
            TABLES,
            true,
            "EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p' AND condeferrable)",
            "While a statement shifts a DEFERRABLE key, two rows share it. A sink that keeps rows by key loses one."),
        new Hazard(
            "bytea-escape",
            COLUMNS,
            true,
            "base = 'bytea' AND current_setting('bytea_output') = 'escape'",
            "bytea_output is escape, which gives wrong bytes in the stream, or fails the job."),
        new Hazard(
            "rare-dates",
            COLUMNS,
            true,
            "base IN ('date', 'timestamp', 'time')",
            "Values that are BC, up to 1582 or infinite, and the time 24:00, can differ between the snapshot and the stream."),
        new Hazard(
            "alter-table",
            NOTHING,
            !Boolean.parseBoolean(pipeline.options.get("schema-change.enabled")),
            "TRUE",
            "After an ALTER TABLE, rows of the new shape come under the old schema. Flink CDC 3.6 has schema-change.enabled for that."));
  }
}

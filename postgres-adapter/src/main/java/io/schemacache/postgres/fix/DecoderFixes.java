package io.schemacache.postgres.fix;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.declared.TableNotes;
import io.schemacache.internal.fix.Fix;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.internal.source.RecordUse.Destination;
import io.schemacache.postgres.fix.position.KeepAlive;
import io.schemacache.postgres.fix.position.Progress;
import io.schemacache.postgres.fix.position.RestorePosition;
import io.schemacache.postgres.fix.reader.DecoderAccess;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.StreamFixes;
import io.schemacache.postgres.fix.shape.Descriptions;
import io.schemacache.postgres.fix.shape.EarlyChanges;
import io.schemacache.postgres.fix.table.NamesBeyondAscii;
import io.schemacache.postgres.fix.table.NewPartition;
import io.schemacache.postgres.fix.table.Partitions;
import io.schemacache.postgres.fix.table.ServerCheck;
import io.schemacache.postgres.fix.table.TwinColumns;
import io.schemacache.postgres.fix.value.ReplicaIdentity;
import io.schemacache.postgres.fix.value.SqlColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.PGReplicationStream;

/** The fixes that need our decoder in place of stock's. Each is on or off by its own name. */
final class DecoderFixes {
  private final @Nullable NamesBeyondAscii names;
  private final @Nullable DecoderAccess access;
  private final @Nullable UnaryOperator<PGReplicationStream> keepAlive;
  private final @Nullable ServerCheck publication;
  private final Partitions.@Nullable Installer partitions;
  private final @Nullable TableNotes notes;
  private final List<Function<PostgresSourceFetchTaskContext, MessageCheck>> checks =
      new ArrayList<>();

  private DecoderFixes(
      PostgresSourceConfig config,
      ServerCheck server,
      RecordUse use,
      @Nullable NamesBeyondAscii names,
      Fixes fixes,
      boolean pgoutput) {
    this.names = names;
    // Our decoder never asks Debezium's locator, so there is none without this fix.
    this.access = fixes.turnOn(PostgresFix.RESTORE_POSITION, DecoderAccess::new);
    this.keepAlive = turnOn(fixes, PostgresFix.KEEP_ALIVE, KeepAlive::factory);
    this.publication =
        server.applies() ? turnOn(fixes, PostgresFix.PUBLICATION, () -> server) : null;
    this.partitions =
        server.applies() ? turnOn(fixes, PostgresFix.PARTITIONS, Partitions.Installer::new) : null;
    this.notes = use.goesTo(Destination.PIPELINE) ? use.tableNotes : null;
    if (pgoutput) {
      check(
          fixes,
          PostgresFix.TWIN_COLUMNS,
          context -> new TwinColumns(context.getTableFilter()::isIncluded));
      if (use.goesTo(Destination.SQL)) {
        check(
            fixes,
            PostgresFix.SQL_COLUMNS,
            context -> new SqlColumns(context, config, use.namedColumns));
      }
      if (use.goesTo(Destination.PIPELINE, Destination.SQL)) {
        check(
            fixes,
            PostgresFix.REPLICA_IDENTITY,
            context -> new ReplicaIdentity(context, config, use, server.publication()));
      }
    }
  }

  /** Returns null if the plug-in is unknown, or this release has no place for our decoder. */
  static @Nullable DecoderFixes turnOn(
      PostgresSourceConfig config,
      ServerCheck server,
      RecordUse use,
      @Nullable NamesBeyondAscii names,
      Fixes fixes) {
    String plugin = config.getDbzProperties().getProperty("plugin.name").toLowerCase(Locale.ROOT);
    if (!plugin.matches("pgoutput|decoderbufs")) {
      Stream.of(PostgresFix.RESTORE_POSITION, PostgresFix.KEEP_ALIVE)
          .forEach(fix -> fixes.leaveOff(fix, "it does not know the plug-in " + plugin));
      return null;
    }
    DecoderFixes made =
        new DecoderFixes(config, server, use, names, fixes, plugin.equals("pgoutput"));
    return made.access == null ? null : made;
  }

  void addTo(Object reader) throws ReflectiveOperationException {
    if (partitions != null) {
      partitions.addTo(reader);
    }
  }

  void addToStream(
      PostgresSourceFetchTaskContext context,
      StreamFixes fixes,
      StreamSplit split,
      @Nullable Descriptions descriptions)
      throws SQLException {
    Progress restored = new Progress(split.getStartingOffset().getOffset());
    fixes.add(new RestorePosition(restored));
    fixes.needCommitsBefore(() -> restored.commits);
    if (keepAlive != null) {
      fixes.decorate(keepAlive);
    }
    List<MessageCheck> all = new ArrayList<>();
    if (publication != null) {
      publication.run(context.getConnection().connection());
      if (partitions != null) {
        // This comes first, since it decides which tables the others see.
        partitions
            .addTo(context, split, fixes, publication.publication(), notes)
            .ifPresent(all::add);
      }
      all.add(
          new NewPartition(
              publication.publication(),
              context.getTableFilter()::isIncluded,
              context.getConnection()));
      if (notes != null) {
        all.add(new EarlyChanges(context, split, fixes.place, notes.all(TableNotes.REREAD)));
      }
    }
    all.addAll(checksOf(context));
    if (descriptions != null) {
      all.add(descriptions.forStream(context, split, fixes));
    }
    requireNonNull(access).replace(context, fixes, all, names);
  }

  void addToBackfill(PostgresSourceFetchTaskContext context, StreamFixes fixes) {
    requireNonNull(access).replace(context, fixes, checksOf(context), names);
  }

  private List<MessageCheck> checksOf(PostgresSourceFetchTaskContext context) {
    return checks.stream()
        .map(maker -> maker.apply(context))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private void check(
      Fixes fixes, Fix fix, Function<PostgresSourceFetchTaskContext, MessageCheck> maker) {
    turnOn(fixes, fix, () -> checks.add(maker));
  }

  private <T> @Nullable T turnOn(Fixes fixes, Fix fix, Fixes.Search<T> search) {
    return fixes.turnOn(
        fix,
        () -> {
          Fixes.need(access, PostgresFix.RESTORE_POSITION);
          return search.run();
        });
  }
}

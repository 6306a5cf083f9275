package io.schemacache.internal.log;

import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.LeaveToStock;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Gives the connector's table schemas a planned generator. A plan lives in the connector's own map,
 * so DDL drops it along with its schema. For the log reader's thread.
 */
public final class StructPlans {

  /** How often to look whether DDL has made room, in refusals. */
  private static final int RECOUNT_EVERY = 4096;

  private static final Object[] NONE = {};

  private final RelationalDatabaseSchema database;
  private final StructRules rules;
  private final ConcurrentMap<TableId, TableSchema> tables;
  private final Supervisor supervisor;
  private final boolean structsStayPrivate;
  private final Budget.Account account;
  private final Count built;
  private final Count handedOver;
  private long refusals;

  /** The image built last in this event: Debezium builds an UPDATE's two in a row. */
  private @Nullable Image previous;

  public StructPlans(
      RelationalDatabaseSchema database,
      StructRules rules,
      Supervisor supervisor,
      boolean structsStayPrivate)
      throws ReflectiveOperationException {
    this(
        database,
        rules,
        supervisor,
        structsStayPrivate,
        Count.BUILT_IMAGES,
        Count.HANDED_OVER_IMAGES);
  }

  private StructPlans(
      RelationalDatabaseSchema database,
      StructRules rules,
      Supervisor supervisor,
      boolean structsStayPrivate,
      Count built,
      Count handedOver)
      throws ReflectiveOperationException {
    this.built = built;
    this.handedOver = handedOver;
    this.database = database;
    this.rules = rules;
    this.tables = DebeziumAccess.tablesOf(database);
    this.supervisor = supervisor;
    this.account = supervisor.accountOf(Budget.STRUCT_PLANS);
    this.structsStayPrivate = structsStayPrivate;
  }

  /** Returns plans whose rows are counted as a snapshot's. */
  static StructPlans forChunk(
      RelationalDatabaseSchema database,
      StructRules rules,
      Supervisor supervisor,
      boolean structsStayPrivate)
      throws ReflectiveOperationException {
    return new StructPlans(
        database,
        rules,
        supervisor,
        structsStayPrivate,
        Count.BUILT_CHUNK_ROWS,
        Count.HANDED_OVER_CHUNK_ROWS);
  }

  /** Plans the table whose rows come next, unless it is planned or not captured. */
  public void plan(TableId id) throws ReflectiveOperationException {
    TableSchema stock = database.schemaFor(id);
    if (stock == null || stock instanceof Planned) {
      return;
    }
    if (!makeRoomFor(stock)) {
      supervisor.noRoomFor(id);
      return;
    }
    Planned planned = new Planned(stock);
    if (!tables.replace(id, stock, planned) && !tables.replace(id.toLowercase(), stock, planned)) {
      account.remove(StructPlan.bytes(stock));
    }
  }

  /** Lets go of the event's rows. */
  public void endEvent() {
    previous = null;
  }

  /** Gives each table its own generator back. */
  void dropAll() {
    tables.replaceAll((id, table) -> table instanceof Planned ? ((Planned) table).stock : table);
  }

  private boolean makeRoomFor(TableSchema table) {
    long bytes = StructPlan.bytes(table);
    if (account.tryAdd(bytes)) {
      return true;
    }
    if (refusals++ % RECOUNT_EVERY != 0) {
      return false;
    }
    account.recount(
        tables.values().stream().filter(Planned.class::isInstance).mapToLong(StructPlan::bytes));
    // The sum also held plans that DDL had dropped. Only a true want of room waits for a recount.
    boolean added = account.tryAdd(bytes);
    refusals = added ? 0 : refusals;
    return added;
  }

  private static final class Image {
    final StructPlan plan;
    final Object[] row;
    final Object[] values;

    Image(StructPlan plan, Object[] row, Struct struct) {
      this.plan = plan;
      this.row = row;
      // A copy, because the struct may reach another thread before the next image is built.
      this.values = StructValues.of(struct).clone();
    }
  }

  /** The stock schema, with the same Connect schemas and another way to a row's value. */
  private final class Planned extends TableSchema {
    private final TableSchema stock;
    private final StructPlan plan;

    Planned(TableSchema stock) throws ReflectiveOperationException {
      super(
          stock.id(),
          stock.keySchema(),
          stock::keyFromColumnData,
          stock.getEnvelopeSchema(),
          stock.valueSchema(),
          stock::valueFromColumnData);
      this.stock = stock;
      this.plan = new StructPlan(stock, rules, structsStayPrivate);
    }

    @Override
    public Struct valueFromColumnData(Object[] row) {
      Image old = previous != null && previous.plan == plan ? previous : null;
      previous = null;
      if (row == null) {
        return stock.valueFromColumnData(null); // A change with no such image.
      }
      if (!supervisor.mayRun()) {
        return handOver(row);
      }
      Struct ours;
      boolean confirmed;
      try {
        ours = old == null ? plan.start(row, NONE, NONE) : plan.start(row, old.row, old.values);
        previous = old == null ? new Image(plan, row, ours) : null;
        confirmed = plan.isConfirmedFor(row);
      } catch (LeaveToStock e) {
        return handOver(row);
      } catch (RuntimeException | Error e) {
        supervisor.failed(e);
        return handOver(row);
      }
      // Two in a row, so that a sample holds both images of an UPDATE.
      if (!confirmed || supervisor.verifier.isDue(supervisor.counters.get(built) / 2, 1)) {
        return verify(row, ours);
      }
      plan.finish(ours, row);
      supervisor.counters.add(built, 1);
      return ours;
    }

    private Struct verify(Object[] row, Struct ours) {
      supervisor.verifier.countComparison();
      Struct theirs = stock.valueFromColumnData(row);
      try {
        Optional<String> column = plan.difference(ours, theirs);
        if (!column.isPresent()) {
          plan.confirm(row);
          supervisor.counters.add(built, 1);
          return theirs;
        }
        supervisor.verifier.mismatch("table " + id() + ", column " + column.get());
      } catch (LeaveToStock | RuntimeException | Error e) {
        supervisor.failed(e);
      }
      supervisor.counters.add(handedOver, 1);
      return theirs;
    }

    private Struct handOver(Object[] row) {
      supervisor.counters.add(handedOver, 1);
      return stock.valueFromColumnData(row);
    }
  }
}

package io.schemacache.internal.source;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.declared.ColumnCorrector;
import io.schemacache.internal.declared.PipelineConnector;
import io.schemacache.internal.declared.RollbackCheck;
import io.schemacache.internal.fix.CommonFix;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.fix.RolledBackChunks;
import io.schemacache.internal.fix.SplitterLock;
import io.schemacache.internal.log.ReaderBusyTime;
import io.schemacache.internal.log.SnapshotPoll;
import io.schemacache.internal.reread.NotedState;
import io.schemacache.internal.reread.RereadList;
import io.schemacache.internal.reread.Rereadable;
import io.schemacache.internal.reread.RereadingEnumerator;
import io.schemacache.internal.reread.RereadingReader;
import io.schemacache.internal.reread.WayOn;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.runtime.Versions;
import io.schemacache.internal.source.RecordUse.Destination;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A source with our fixes and speed-ups, which is the stock source in all else.
 *
 * @param <T> what the source emits
 * @param <S> the stock source's split
 * @param <C> the stock source's enumerator state
 */
public abstract class SourceWrapper<T, S extends SourceSplit, C>
    implements Source<T, S, C>, ResultTypeQueryable<T> {
  // This class and its subclasses must link with Flink alone, in order to report that the
  // connector is missing. So no member's erasure names a class of Flink CDC, and no code converts
  // one to another type.
  private static final long serialVersionUID = 1L;

  protected final Source<T, S, C> delegate;
  protected final CacheOptions options;

  protected SourceWrapper(Source<T, S, C> delegate, CacheOptions options) {
    this.delegate = delegate;
    this.options = options;
    Set<String> lost = new TreeSet<>();
    addLostInterfaces(delegate.getClass(), lost);
    if (!lost.isEmpty()) {
      LoggerFactory.getLogger(SourceWrapper.class)
          .warn(
              "Schema Cache's wrapper does not implement {}, as {} does. Flink will not use what"
                  + " that offers in this job. The events are not affected.",
              lost,
              delegate.getClass().getName());
    }
  }

  protected abstract Connector connector();

  /**
   * Registers the adapter's own metrics, just before a reader is made, and returns what it adds to
   * one of its own connector.
   */
  protected abstract ReaderAdditions additions(Subtask subtask, MetricGroup metrics);

  /** Runs before an enumerator of the adapter's own connector is made. */
  protected abstract void beforeEnumerator(Subtask subtask);

  /** Corrects the state that such an enumerator is restored from, if there is one. */
  protected void amend(@Nullable C restored, Fixes fixes) {}

  /** Describes the declarations of a pipeline source of the adapter's own connector. */
  protected abstract PipelineConnector pipelineConnector() throws ReflectiveOperationException;

  /** Describes the tables and the state of such a source. */
  protected abstract Rereadable rereadable() throws ReflectiveOperationException;

  /** Returns the corrections to the tables that such a source declares. */
  public final ColumnCorrector corrections() throws ReflectiveOperationException {
    return pipelineConnector();
  }

  /** Throws {@link Stop} if the server is set up so that a new job would lose rows. */
  protected abstract void checkServer() throws SQLException;

  /** Returns what a user should know at submission, of a job that may start. */
  protected List<String> warnings() throws SQLException {
    return Collections.emptyList();
  }

  /** Whether the source is the adapter's own connector's, and we are not switched off. */
  protected final boolean isFixed() {
    return options.enabled() && connector().owns(delegate);
  }

  @Override
  public SourceReader<T, S> createReader(SourceReaderContext context) throws Exception {
    MetricGroup metrics = Metrics.groupIn(context.metricGroup());
    Subtask subtask = ReaderDecoration.subtaskOf(delegate, options);
    ReaderAdditions additions = additions(subtask, metrics);
    SourceReader<T, S> reader = delegate.createReader(context);
    Connector connector = connector();
    ReaderBusyTime busyTime = new ReaderBusyTime(connector);
    metrics.gauge("readerBusyTimeMsPerSecond", busyTime);
    if (!options.enabled()) {
      ReaderDecoration.switchedOff(subtask, context.metricGroup());
      return RollbackCheck.around(reader, connector, this::pipelineConnector);
    }
    ReaderDecoration output = new ReaderDecoration(reader, subtask, connector);
    Fixes fixes = new Fixes();
    List<String> sentences = new ArrayList<>();
    SourceReader<T, S> fixed = reader;
    if (connector.owns(reader)) {
      RecordUse use = output.recordUse();
      SourceReader<T, S> mended =
          RolledBackChunks.around(additions.fix(reader, use, fixes), context);
      Rereadable tables = ifRereadable();
      RereadingReader<S> rereading =
          tables == null
              ? null
              : new RereadingReader<>(context, tables, getSplitSerializer(), use.tableNotes);
      SourceReader<T, S> undeclared = rereading == null ? mended : rereading.around(mended);
      SourceReader<T, S> declaring =
          use.goesTo(Destination.PIPELINE)
              ? fixes.turnOn(
                  CommonFix.DECLARED_TYPES,
                  () -> output.declaring(undeclared, pipelineConnector(), use, rereading))
              : null;
      fixed = new WayOn(options, tables).around(declaring != null ? declaring : undeclared);
      if (declaring != null) {
        use.tableNotes.register(metrics);
      }
      if (use.goesTo(Destination.JSON)) {
        fixes.turnOn(CommonFix.JSON_VALUES, () -> output);
      }
      if (output.extendsOfficial()) {
        fixes.leaveOff(
            CommonFix.DECLARED_TYPES,
            "the deserializer is a subclass of the official one, and may declare tables in its own way");
      }
      sentences.add(additions.speedUp(use));
      SnapshotPoll.install(reader, connector).ifPresent(sentences::add);
    }
    busyTime.follow(reader);
    sentences.add(fixes.describe());
    output.start(sentences, context.metricGroup());
    return fixed;
  }

  @Override
  public Boundedness getBoundedness() {
    return delegate.getBoundedness();
  }

  @Override
  public SplitEnumerator<S, C> createEnumerator(SplitEnumeratorContext<S> context)
      throws Exception {
    return isFixed() ? enumerator(context, null) : delegate.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<S, C> restoreEnumerator(SplitEnumeratorContext<S> context, C checkpoint)
      throws Exception {
    return isFixed()
        ? enumerator(context, checkpoint)
        : delegate.restoreEnumerator(context, checkpoint);
  }

  @SuppressWarnings("unchecked") // Flink gives a state to our serializer alone.
  private SplitEnumerator<S, C> enumerator(
      SplitEnumeratorContext<S> context, @Nullable C checkpoint) throws Exception {
    Fixes fixes = new Fixes();
    beforeEnumerator(ReaderDecoration.subtaskOf(delegate, options));
    Rereadable tables = ifRereadable();
    return tables == null
        ? fixedEnumerator(context, checkpoint, fixes)
        : (SplitEnumerator<S, C>)
            new RereadingEnumerator<>(
                context,
                checkpoint,
                (watched, state) -> fixedEnumerator(watched, (C) state, fixes),
                tables,
                getSplitSerializer(),
                options);
  }

  private SplitEnumerator<S, C> fixedEnumerator(
      SplitEnumeratorContext<S> context, @Nullable C checkpoint, Fixes fixes) throws Exception {
    amend(checkpoint, fixes);
    if (checkpoint != null) {
      return fixed(delegate.restoreEnumerator(context, checkpoint), fixes);
    }
    SplitEnumerator<S, C> enumerator = delegate.createEnumerator(context);
    checkServerAndAdvise();
    return fixed(enumerator, fixes);
  }

  /** Returns null unless this is a YAML pipeline that follows the log. */
  private @Nullable Rereadable ifRereadable() {
    try {
      return options.rereadTables() != null
              && isFixed()
              && ReaderDecoration.declaresTables(delegate, connector())
          ? rereadable()
          : null;
    } catch (ReflectiveOperationException e) {
      return null; // Each reader warns that it has no place for the fixes.
    }
  }

  private void checkServerAndAdvise() throws SQLException {
    try {
      checkServer();
    } catch (Stop stop) {
      throw new WayOn(options, ifRereadable()).complete(stop);
    }
  }

  private SplitEnumerator<S, C> fixed(SplitEnumerator<S, C> stock, Fixes fixes) {
    SplitEnumerator<S, C> locked =
        fixes.turnOn(
            CommonFix.CHECKPOINT_WHILE_SPLITTING,
            () -> SplitterLock.around(stock, delegate.getEnumeratorCheckpointSerializer()));
    SplitEnumerator<S, C> inner = locked == null ? stock : locked;
    SplitEnumerator<S, C> fixed =
        fixes.turnOn(CommonFix.ROLLED_BACK_CHUNK, () -> RolledBackChunks.around(inner));
    LoggerFactory.getLogger(SourceWrapper.class)
        .info("Schema Cache's enumerator starts. {}{}", fixes.describe(), Versions.SENTENCE);
    return fixed == null ? inner : fixed;
  }

  /** Checks the server where the pipeline is composed, before its job is submitted. */
  public final void checkAtSubmission() throws SQLException {
    if (!isFixed()) {
      return;
    }
    checkServerAndAdvise();
    Rereadable tables = ifRereadable();
    if (tables != null) {
      new RereadList(requireNonNull(options.rereadTables())).check(tables);
    }
    for (String warning : warnings()) {
      LoggerFactory.getLogger(SourceWrapper.class).warn(warning);
      System.err.println(warning); // The CLI's log is a file, which the user is not reading.
    }
  }

  @Override
  public SimpleVersionedSerializer<S> getSplitSerializer() {
    return delegate.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<C> getEnumeratorCheckpointSerializer() {
    return options.rereadTables() != null && isFixed()
        ? NotedState.around(delegate.getEnumeratorCheckpointSerializer())
        : delegate.getEnumeratorCheckpointSerializer();
  }

  @Override
  @SuppressWarnings("unchecked") // A Source<T> can only describe T.
  public TypeInformation<T> getProducedType() {
    return delegate instanceof ResultTypeQueryable
        ? ((ResultTypeQueryable<T>) delegate).getProducedType()
        : TypeExtractor.createTypeInfo(Source.class, delegate.getClass(), 0, null, null);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    JarCheck.readFields(in, connector());
  }

  private static void addLostInterfaces(@Nullable Class<?> type, Set<String> lost) {
    if (type == null || type.isAssignableFrom(SourceWrapper.class)) {
      return;
    }
    if (type.isInterface()) {
      lost.add(type.getName());
    }
    addLostInterfaces(type.getSuperclass(), lost);
    for (Class<?> parent : type.getInterfaces()) {
      addLostInterfaces(parent, lost);
    }
  }
}

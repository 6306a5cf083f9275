package io.schemacache.trial;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.schemacache.internal.runtime.Stop;
import java.io.ObjectInputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.ExceptionUtils;

/**
 * The program of one {@link Reading}, which it gets on standard input. It answers as {@link
 * ReadingProcess} expects.
 */
public final class ReadingMain {
  private final Reading reading;
  private final BareSource<?> source;
  private final Tally tally;
  private boolean pastEnd;

  private ReadingMain(Reading reading) throws Exception {
    this.reading = reading;
    this.source = new BareSource<>(sourceOf(reading), reading.start);
    this.tally = new Tally(reading, source.reader);
    tally.result.start = source.serializedSplit();
  }

  /** Halts when it is done: a connector takes up to half a minute to close. */
  public static void main(String[] args) throws Exception {
    PrintStream out = System.out;
    Main.silenceLibraries();
    Reading reading = (Reading) new ObjectInputStream(System.in).readObject();
    endWithTheTrial(reading);
    Result result = new Result();
    try {
      result = new ReadingMain(reading).read(out);
    } catch (Throwable e) {
      result.refusal = Failure.withText(e, reading.options);
    }
    try {
      ReadingProcess.send(out, result);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  /** Standard input ends when the trial does, even if that is killed. */
  private static void endWithTheTrial(Reading reading) {
    new Thread(
            new FutureTask<Void>(
                () -> {
                  try {
                    if (System.in.read() == -1 && reading.type.equals("postgres")) {
                      PostgresServer.dropSlotOf(reading);
                    }
                  } finally {
                    Runtime.getRuntime().halt(1);
                  }
                  return null;
                }))
        .start();
  }

  private static Source<Event, ?, ?> sourceOf(Reading reading) {
    Map<String, String> options = new TreeMap<>(reading.options);
    options.keySet().removeIf(key -> !reading.cached && key.startsWith("schema-cache."));
    FactoryHelper.DefaultContext context =
        new FactoryHelper.DefaultContext(
            Configuration.fromMap(options),
            new Configuration(),
            ReadingMain.class.getClassLoader());
    return ((FlinkSourceProvider)
            PipelineFile.factoryOf(reading.type + (reading.cached ? "-cached" : ""))
                .get()
                .createDataSource(context)
                .getEventSourceProvider())
        .getSource();
  }

  private Result read(PrintStream out) {
    ReaderOutput<Event> output =
        BareSource.outputTo(
            event -> {
              if (!isDone()) {
                tally.add(event);
              }
            });
    long began = System.nanoTime();
    long lastChange = began;
    long reported = -1;
    try {
      while (!isDone()) {
        long before = tally.result.changes;
        if (source.reader.pollNext(output) != InputStatus.MORE_AVAILABLE) {
          Thread.sleep(1);
        }
        long now = System.nanoTime();
        lastChange = tally.result.changes > before ? now : lastChange;
        tally.result.seconds = (int) NANOSECONDS.toSeconds(now - began);
        if (tally.result.seconds > reported) {
          reported = tally.result.seconds;
          ReadingProcess.send(out, tally.result.changes);
        }
        if (reading.start == null && tally.result.seconds >= reading.seconds) {
          break;
        }
        if (NANOSECONDS.toSeconds(now - lastChange) >= reading.seconds) {
          tally.result.failure = "no further change came for " + reading.seconds + " s";
          break;
        }
      }
    } catch (Throwable e) {
      tally.result.failure = Failure.withoutText(e);
      tally.result.stop =
          ExceptionUtils.findThrowable(e, Stop.class).map(Stop::getMessage).orElse(null);
    }

    return tally.finish();
  }

  /** A change's position is its transaction's start, and is in the split before its event comes. */
  private boolean isDone() throws ReflectiveOperationException {
    pastEnd =
        pastEnd
            || (reading.end != null && BinlogPosition.of(source.split()).isAtOrAfter(reading.end));
    tally.result.reachedEnd = pastEnd;
    boolean endsByPosition = reading.start != null && reading.end != null;
    return pastEnd || (!endsByPosition && tally.result.changes >= reading.changes);
  }
}

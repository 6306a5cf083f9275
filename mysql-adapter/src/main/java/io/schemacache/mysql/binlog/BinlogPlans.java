package io.schemacache.mysql.binlog;

import io.schemacache.internal.delegate.Connector;
import io.schemacache.internal.event.FastPath;
import io.schemacache.internal.reader.SplitReaderAccess;
import io.schemacache.internal.source.ReaderDecoration;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.MetricGroup;

/**
 * Brings the plans to each binlog reader that one source reader makes. It links to no class of the
 * MySQL connector until such a reader exists.
 */
public final class BinlogPlans implements ReaderDecoration.Extension {
  private final Oversight oversight = new Oversight();

  /** Registers the metrics, which stay at 0 until a binlog reader has the plans. */
  public BinlogPlans(MetricGroup metrics) {
    oversight.register(metrics);
  }

  @Override
  public Optional<String> install(SourceReader<?, ?> reader, FastPath fastPath) {

    if (fastPath.options().binlogEnabled()) {
      oversight.configure(fastPath.options(), fastPath::countMismatch);
      boolean structsStayPrivate = fastPath.servesOnly(Connector.named("mysql"));
      try {
        SplitReaderAccess.add(
            reader,
            new ConnectorAccess(
                context -> BinlogSession.attach(context, oversight, structsStayPrivate),
                oversight::noPlace));
        return Optional.of("Binlog plans are on.");
      } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
        oversight.noPlace(e);
      }
    }
    return Optional.of("Binlog plans are off.");
  }
}

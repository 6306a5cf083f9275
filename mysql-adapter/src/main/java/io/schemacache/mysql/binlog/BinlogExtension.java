package io.schemacache.mysql.binlog;

import io.schemacache.internal.delegate.Connector;
import io.schemacache.internal.event.FastPath;
import io.schemacache.internal.reader.SplitReaderAccess;
import io.schemacache.internal.reader.Supervisor;
import io.schemacache.internal.source.ReaderDecoration;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.MetricGroup;

/**
 * Brings the plans to each binlog reader that one source reader makes. It links to no class of the
 * MySQL connector until such a reader exists.
 */
public final class BinlogExtension implements ReaderDecoration.Extension {
  /** The plans' name in options and metrics. */
  public static final String NAME = "binlog";

  private final Supervisor supervisor = new Supervisor(NAME);

  /** Registers the metrics, which stay at 0 until a binlog reader has the plans. */
  public BinlogExtension(MetricGroup metrics) {
    supervisor.register(metrics);
  }

  @Override
  public Optional<String> install(SourceReader<?, ?> reader, FastPath fastPath) {

    boolean structsStayPrivate = fastPath.servesOnly(Connector.named("mysql"));
    ConnectorAccess hook =
        new ConnectorAccess(
            context -> BinlogSession.attach(context, supervisor, structsStayPrivate),
            supervisor::cannotHook);
    return Optional.of(supervisor.start(fastPath, () -> SplitReaderAccess.add(reader, hook)));
  }
}

package io.schemacache.internal.source;

import io.schemacache.internal.delegate.Connector;
import io.schemacache.internal.event.Options;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.Event;

/**
 * The wrapper of 0.2.0's YAML types whose adapter added nothing to the decorator. It remains for
 * their stored jobs.
 */
final class PipelineSource<S extends SourceSplit, C> extends SourceWrapper<S, C> {
  private static final long serialVersionUID = 1L;

  private final Source<Event, S, C> delegate;
  private final Options options;

  /** Written ahead of the fields, since it is needed to say why they cannot be read. */
  private transient String identifier;

  PipelineSource(Source<Event, S, C> delegate, Options options, String identifier) {
    super(delegate);
    this.delegate = delegate;
    this.options = options;
    this.identifier = identifier;
  }

  @Override
  protected Source<Event, S, C> delegate() {
    return delegate;
  }

  @Override
  protected Options options() {
    return options;
  }

  @Override
  protected Connector connector() {
    return Connector.named(identifier);
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.writeUTF(identifier);
    out.defaultWriteObject();
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    identifier = in.readUTF();
    JarCheck.readFields(in, connector());
  }
}

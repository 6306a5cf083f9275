package io.schemacache.internal.source;

import io.schemacache.internal.fix.Fixes;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;

/** What an adapter adds to one reader of its own connector, which has not started. */
public interface ReaderAdditions extends ReaderDecoration.Extension {
  /**
   * Installs the fixes, whatever the reader's deserializer and whichever speed-ups are on. Returns
   * the reader that Flink is to use.
   */
  default <T, S extends SourceSplit> SourceReader<T, S> fix(
      SourceReader<T, S> reader, Fixes fixes) {
    return reader;
  }
}

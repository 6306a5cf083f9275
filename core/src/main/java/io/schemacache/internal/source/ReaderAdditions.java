package io.schemacache.internal.source;

import io.schemacache.internal.fix.Fixes;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;

/** What an adapter adds to one reader of its own connector, which has not started. */
public interface ReaderAdditions {
  /** Installs the fixes, whichever speed-ups are on. Returns the reader that Flink is to use. */
  <T, S extends SourceSplit> SourceReader<T, S> fix(
      SourceReader<T, S> reader, RecordUse use, Fixes fixes);

  /**
   * Turns on the speed-ups that the options allow, and returns their sentences for the start-up
   * line.
   */
  String speedUp(RecordUse use);
}

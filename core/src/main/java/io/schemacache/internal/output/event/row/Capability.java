package io.schemacache.internal.output.event.row;

/** Something that the self-check can find the encoder to do just as a Flink CDC release does. */
public interface Capability {
  /** Values that some releases convert, and others throw on. */
  enum Values implements Capability {
    /** A negative timestamp with a sub-millisecond part, from Flink CDC 3.4. */
    FRACTIONS_BEFORE_1970
  }
}

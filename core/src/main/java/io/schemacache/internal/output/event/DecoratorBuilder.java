package io.schemacache.internal.output.event;

import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;

/**
 * The settings that every adapter's decorator has.
 *
 * @param <B> the adapter's builder
 */
public abstract class DecoratorBuilder<B> {
  protected final DebeziumEventDeserializationSchema delegate;
  protected CacheOptions options;

  /** A decorator is taken apart: its delegate is decorated anew, starting from its settings. */
  protected DecoratorBuilder(DebeziumEventDeserializationSchema given) {
    this.delegate = ForwardingDeserializer.behind(given);
    this.options = given instanceof Decorator ? ((Decorator) given).options : CacheOptions.DEFAULTS;
  }

  /**
   * Sets how many tables are cached, whatever memory they take. By default any number are, within
   * 64 MiB.
   *
   * @throws IllegalArgumentException if {@code tables} is less than 1
   */
  public B maximumSize(long tables) {
    return with(options.withMaximumSize(tables));
  }

  /**
   * Sets whether table ids that differ only in letter case are one table; false by default. This
   * decides what a schema change evicts. Events are the same either way.
   */
  public B caseInsensitiveTableIds(boolean enabled) {
    return with(options.withCaseInsensitiveTableIds(enabled));
  }

  /**
   * Declares that the overrides in the delegate's type inference read schemas alone, never values;
   * false by default, which leaves a custom inference uncached. <b>A false declaration gives wrong
   * rows.</b> Passing a value on to {@code super} does not count as reading it.
   */
  public B inferenceIgnoresValues(boolean declared) {
    return with(options.withInferenceIgnoresValues(declared));
  }

  /**
   * Sends every n-th record that the fast path serves through the delegate too; 0, the default,
   * sends none. On a difference the delegate's result is emitted, an error names the table and
   * column, and this instance leaves the fast path for good.
   *
   * @throws IllegalArgumentException if {@code records} is negative
   */
  public B verifyEvery(long records) {
    return with(options.withVerifyEvery(records));
  }

  @SuppressWarnings("unchecked") // B is the subclass.
  protected final B with(CacheOptions replacement) {
    this.options = replacement;
    return (B) this;
  }
}

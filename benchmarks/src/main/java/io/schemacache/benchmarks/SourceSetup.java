package io.schemacache.benchmarks;

/** A source's type and options, as the pipeline benchmark compares them. */
record SourceSetup(String title, String typeSuffix, String option) {
  static final SourceSetup STOCK = new SourceSetup("stock", "", "");
  static final SourceSetup CACHED = new SourceSetup("cached", "-cached", "");

  /** The cached source as the checkout that the property {@code against} names has built it. */
  static final SourceSetup OTHER_BUILD = new SourceSetup("cached, the other build", "-cached", "");

  static final SourceSetup PLANS_OFF =
      new SourceSetup("cached, binlog plans off", "-cached", "schema-cache.binlog.enabled: false");
  static final SourceSetup PGOUTPUT_OFF =
      new SourceSetup(
          "cached, pgoutput plans off", "-cached", "schema-cache.pgoutput.enabled: false");
  static final SourceSetup CACHED_POLLING =
      new SourceSetup("cached, 25 ms poll interval", "-cached", "debezium.poll.interval.ms: 25");
  static final SourceSetup STOCK_POLLING =
      new SourceSetup("stock, 25 ms poll interval", "", "debezium.poll.interval.ms: 25");
}

package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;

/** What a running job's metrics say of the binlog plans. */
final class PlanMetrics {
  private PlanMetrics() {}

  static void assertServed(Cluster.Job job, long leastRows) {
    assertThat(job.total("binlog.enabled")).isOne();
    assertThat(job.total("binlog.decodedRowCount")).isGreaterThanOrEqualTo(leastRows);

    assertThat(job.total("binlog.builtImageCount")).isGreaterThanOrEqualTo(leastRows);
    assertThat(job.total("binlog.handedOverImageCount")).isZero();
    assertThat(job.total("mismatchCount")).isZero();
  }
}

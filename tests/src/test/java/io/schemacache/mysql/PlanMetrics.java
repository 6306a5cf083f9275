package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.MySqlServer;

/** What a running job's metrics say of the binlog plans. */
final class PlanMetrics {
  private PlanMetrics() {}

  /** The plans start with an event, so this has the server rotate its binlog until they have. */
  static void await(MySqlServer mysql, Cluster.Job job) throws Exception {
    job.await(
        "the binlog plans",
        () -> {
          mysql.execute("FLUSH BINARY LOGS");
          return job.total("binlog.enabled") == 1;
        });
  }

  static void assertServed(Cluster.Job job, long leastRows) {
    assertThat(job.total("binlog.enabled")).isOne();
    assertThat(job.total("binlog.decodedRowCount")).isGreaterThanOrEqualTo(leastRows);

    assertThat(job.total("binlog.builtImageCount")).isGreaterThanOrEqualTo(leastRows);
    assertThat(job.total("binlog.handedOverImageCount")).isZero();
    assertThat(job.total("mismatchCount")).isZero();
  }
}

package io.schemacache.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.runtime.Connector;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class ReaderBusyTimeTest {
  @Test
  void theThreadsOfEndedChunksCountTogether() throws Exception {
    long start = System.nanoTime();
    ReaderBusyTime gauge = new ReaderBusyTime(Connector.named("mysql"));
    for (int chunk = 0; chunk < 4; chunk++) {
      Thread reader =
          new Thread(
              () -> {
                while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < 50_000_000) {
                  Thread.onSpinWait();
                }
                gauge.beforeFetch(this);
              },
              "debezium-snapshot-reader-0");
      reader.start();
      reader.join();
    }
    Thread.sleep(1_000);
    long perSecond = gauge.getValue();
    assertThat(perSecond * (System.nanoTime() - start) / 1e9)
        .as("milliseconds of CPU")
        .isGreaterThan(195);
  }
}

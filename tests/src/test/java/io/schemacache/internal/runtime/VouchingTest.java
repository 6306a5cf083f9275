package io.schemacache.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A later connector's new override must not pass as one that is known. */
class VouchingTest {
  @ParameterizedTest
  @CsvSource({
    "MySqlEventDeserializer, convertToString, true",
    "MySqlEventDeserializer, inferStruct, false",
    "MySqlSchemaDataTypeInference, inferStruct, true",
    "MySqlSchemaDataTypeInference, inferString, false",
    "MySqlSource, convertToString, false"
  })
  void onlyAListedMethodOfAListedClassIsHarmless(String owner, String method, boolean listed) {
    String name = MySqlSource.class.getPackageName() + "." + owner;

    assertThat(Connector.named("mysql").lists(name, method)).isEqualTo(listed);
  }

  @Test
  void anOfficialPackageIsNotEnough() throws Exception {
    assertThat(Connector.vouchesFor(MySqlSource.class.getMethod("getBoundedness"))).isFalse();
  }
}

package io.schemacache.pipeline.transform;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.pipeline.expression.StockLanguage;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.runtime.operators.transform.PostTransformChangeInfo;
import org.apache.flink.cdc.runtime.operators.transform.PostTransformer;

/** Reads the rules and the schemas that stock's transform operator has for a table. */
final class StockRules {
  private final Object operator;
  private final Method rulesOfTable;
  private final Map<?, ?> schemas;
  private final StockLanguage language;

  /** Takes an operator that is open. */
  StockRules(Object operator) throws ReflectiveOperationException {
    this.operator = operator;
    // 3.5 tries a table's rules in turn. From 3.6 a table has only its first.
    this.rulesOfTable =
        Fields.method(
            operator.getClass(),
            Stream.of(operator.getClass().getDeclaredMethods())
                    .anyMatch(method -> method.getName().equals("getEffectiveTransformers"))
                ? "getEffectiveTransformers"
                : "getEffectiveTransformer",
            TableId.class);
    this.schemas = Fields.read(operator, "postTransformInfoMap", Map.class);
    this.language = new StockLanguage(operator);
  }

  List<Rule> of(TableId table) {
    Object found = requireNonNull(Forwarding.invoke(rulesOfTable, operator, table));
    List<?> stocks =
        found instanceof List
            ? (List<?>) found
            : ((Optional<?>) found).map(Collections::singletonList).orElse(Collections.emptyList());
    List<Rule> rules = new ArrayList<>();
    for (Object rule : stocks) {
      PostTransformChangeInfo known =
          (PostTransformChangeInfo)
              requireNonNull(schemas.get(table), "The transform has no schema of table " + table);
      rules.add(
          new Rule(
              table,
              (PostTransformer) rule,
              known.getPreTransformedSchema(),
              known.getPostTransformedSchema(),
              language));
    }
    return rules;
  }
}

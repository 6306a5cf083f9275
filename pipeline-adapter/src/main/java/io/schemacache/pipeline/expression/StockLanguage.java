package io.schemacache.pipeline.expression;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.source.SupportedMetadataColumn;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.runtime.operators.transform.UserDefinedFunctionDescriptor;
import org.apache.flink.cdc.runtime.parser.JaninoCompiler;
import org.apache.flink.cdc.runtime.parser.TransformParser;
import org.codehaus.janino.Java;
import org.jspecify.annotations.Nullable;

/**
 * Stock's expression language, as one operator has it. The classes that 3.5 and 3.6 do not share
 * are reached here.
 */
public final class StockLanguage {
  private static final String CDC = "org.apache.flink.cdc.";

  final String zone;
  final List<UserDefinedFunctionDescriptor> userFunctions;
  final List<Object> userFunctionInstances;

  /** The imports of stock's functions, as Java text. */
  final String imports = JaninoCompiler.loadSystemFunction("");

  /** Tables with the same rule and types share their code, for as long as a plan holds it. */
  final Cache<String, Formula.Code> compiled =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  private final List<Method> functions = new ArrayList<>();
  private final Method validate =
      Fields.method(
          TransformParser.class,
          "sqlToRel",
          List.class,
          SqlNode.class,
          List.class,
          SupportedMetadataColumn[].class);
  private final Method translate;
  private final @Nullable Method context;
  private final Method javaClass;
  private final Method toJava;
  private final Method toInternal;

  /** Takes stock's transform operator, which is open. */
  @SuppressWarnings("unchecked")
  public StockLanguage(Object operator) throws ReflectiveOperationException {
    this.zone = Fields.read(operator, "timezone", String.class);
    this.userFunctions = Fields.read(operator, "udfDescriptors", List.class);
    this.userFunctionInstances = Fields.read(operator, "udfFunctionInstances", List.class);
    for (Matcher imported = Pattern.compile("import static (.*?)\\.\\*;").matcher(imports);
        imported.find(); ) {
      Collections.addAll(functions, load(imported.group(1)).getMethods());
    }
    this.translate = method("runtime.parser.JaninoCompiler", "translateSqlNodeToJaninoRvalue");
    boolean is35 = translate.getParameterCount() == 3;
    String converter = "runtime.typeutils.DataTypeConverter";
    this.context = is35 ? null : method("runtime.parser.JaninoCompiler$Context", "of");
    this.javaClass =
        is35
            ? method(converter, "convertOriginalClass")
            : method("common.converter.JavaClassConverter", "toJavaClass");
    this.toJava =
        is35
            ? method(converter, "convertToOriginal")
            : method("common.converter.JavaObjectConverter", "convertToJava");
    this.toInternal =
        is35
            ? method(converter, "convert")
            : method("runtime.typeutils.BinaryInternalObjectConverter", "convertToInternal");
  }

  /** Returns a function's result as Flink CDC's writer takes it. */
  public Object toInternal(Object value, DataType type) {
    return value instanceof String && type.is(DataTypeRoot.VARCHAR)
        ? BinaryStringData.fromString((String) value)
        : call(toInternal, value, type);
  }

  Object toJava(Object value, DataType type) {
    return call(toJava, value, type);
  }

  Class<?> javaClassOf(DataType type) {
    return (Class<?>) call(javaClass, type);
  }

  /** Rewrites a query in place. */
  void validate(SqlSelect select, Scope scope) {
    call(validate, scope.schema.getColumns(), select, userFunctions, scope.metadata);
  }

  /** Takes the Java text that stands for each identifier. */
  Java.Rvalue translate(SqlNode node, Map<String, String> identifiers, Scope scope) {
    return (Java.Rvalue)
        (context == null
            ? call(translate, node, userFunctions, identifiers)
            : call(
                translate,
                call(
                    context, scope.schema.getColumns(), identifiers, userFunctions, scope.metadata),
                node));
  }

  Stream<Method> functionsNamed(String name) {
    return functions.stream().filter(function -> function.getName().equals(name));
  }

  /** Returns the place of the user's function of a name among {@link #userFunctions}, or -1. */
  int userFunctionNamed(String name) {
    return IntStream.range(0, userFunctions.size())
        .filter(i -> userFunctions.get(i).getName().equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  private Object call(Method function, Object... arguments) {
    return requireNonNull(Forwarding.invoke(function, this, arguments));
  }

  private static Method method(String owner, String name) throws ReflectiveOperationException {
    return Stream.of(load(CDC + owner).getDeclaredMethods())
        .filter(method -> method.getName().equals(name))
        .findFirst()
        .orElseThrow(() -> new NoSuchMethodException(owner + "." + name));
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, JaninoCompiler.class.getClassLoader());
  }
}

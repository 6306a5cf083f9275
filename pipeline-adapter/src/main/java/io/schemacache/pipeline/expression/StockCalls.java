package io.schemacache.pipeline.expression;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.types.DataType;
import org.codehaus.janino.Java;
import org.jspecify.annotations.Nullable;

/**
 * Has stock translate one call of a function, whose arguments are mended. A built-in function of
 * NULL is NULL, where stock fails or makes the text {@code null}.
 */
final class StockCalls {
  private static final List<Class<?>> WIDENING =
      Arrays.asList(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class);

  private final Scope scope;
  private final StockLanguage language;
  private final Script script;
  private final Function<SqlNode, Term> mender;

  StockCalls(Scope scope, Script script, Function<SqlNode, Term> mender) {
    this.scope = scope;
    this.language = scope.language;
    this.script = script;
    this.mender = mender;
  }

  String textOf(SqlLiteral literal) {
    return language.translate(literal, Collections.emptyMap(), scope).toString();
  }

  /** Returns the call that a name such as {@code LOCALTIME} stands for. */
  Optional<Term> function(SqlIdentifier name) {
    Java.Rvalue stocks = language.translate(name, Collections.emptyMap(), scope);
    return stocks instanceof Java.MethodInvocation
        ? Optional.of(Term.boxed(stocks, builtIn(stocks, Collections.emptyList())))
        : Optional.empty();
  }

  Term call(SqlCall call) {
    if (call.getKind() == SqlKind.ITEM) {
      return item(call);
    }
    int userFunction =
        call.getKind() == SqlKind.OTHER_FUNCTION
            ? language.userFunctionNamed(call.getOperator().getName())
            : -1;
    List<SqlNode> operands = new ArrayList<>();
    List<Class<?>> types = new ArrayList<>();
    Map<String, String> texts = new HashMap<>();
    List<String> nullChecks = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      boolean isPart = operand instanceof SqlCall || operand instanceof SqlIdentifier;
      Term term =
          isPart || operand instanceof SqlLiteral
              ? mender.apply(operand)
              : new Term("", Object.class);
      types.add(term.type);
      String text = term.typed();
      if (userFunction < 0 && term.type == Void.class && call.getKind() != SqlKind.CAST) {
        return Term.NULL;
      } else if (userFunction < 0 && isPart && term.type != Void.class) {
        text = script.local(term.type);
        nullChecks.add(
            "("
                + text
                + " = "
                + (term.type == DecimalData.class
                    ? Term.call(Numbers.class, "toWidest", term.code)
                    : term.typed())
                + ") == null");
      }
      String placeholder = "operand" + operands.size();
      texts.put(placeholder, text);
      operands.add(isPart ? new SqlIdentifier(placeholder, SqlParserPos.ZERO) : operand);
    }
    Java.Rvalue stocks =
        language.translate(
            new SqlBasicCall(call.getOperator(), operands, call.getParserPosition()), texts, scope);
    Term result =
        Term.boxed(
            stocks, userFunction < 0 ? builtIn(stocks, types) : usersOwn(userFunction, types));
    return nullChecks.isEmpty()
        ? result
        : new Term(
            "("
                + String.join(" || ", nullChecks)
                + " ? "
                + Term.NULL.code
                + " : "
                + result.code
                + ")",
            result.type);
  }

  /** Stock needs the columns' own types for {@code a[b]}, so it gets the whole tree. */
  private Term item(SqlCall call) {
    Map<String, String> texts = new HashMap<>();
    call.accept(
        new SqlBasicVisitor<@Nullable Void>() {
          @Override
          public @Nullable Void visit(SqlIdentifier name) {
            texts.put(Mender.nameOf(name), mender.apply(name).typed());
            return null;
          }
        });
    Java.Rvalue stocks = language.translate(call, texts, scope);
    String cast =
        stocks instanceof Java.Cast
            ? ((Java.Cast) stocks).targetType.toString()
            : Object.class.getName();
    try {
      return Term.boxed(stocks, cast.equals("byte[]") ? byte[].class : Class.forName(cast));
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private Class<?> builtIn(Java.Rvalue call, List<Class<?>> arguments) {
    return resultOf(language.functionsNamed(((Java.MethodInvocation) call).methodName), arguments);
  }

  private Class<?> usersOwn(int function, List<Class<?>> arguments) {
    script.use(function);
    DataType hint = language.userFunctions.get(function).getReturnTypeHint();
    return hint != null
        ? language.javaClassOf(hint)
        : resultOf(
            Stream.of(language.userFunctionInstances.get(function).getClass().getMethods())
                .filter(
                    method ->
                        method.getName().equals("eval")
                            && (method.isVarArgs()
                                || method.getParameterCount() == arguments.size())),
            arguments);
  }

  /**
   * Returns the result's class in the overload that is nearest to the arguments, which is the one
   * that the compiler picks.
   */
  private static Class<?> resultOf(Stream<Method> overloads, List<Class<?>> arguments) {
    return overloads
        .min(
            Comparator.comparingInt(
                method ->
                    IntStream.range(0, Math.min(arguments.size(), method.getParameterCount()))
                        .map(i -> distance(arguments.get(i), boxed(method.getParameterTypes()[i])))
                        .sum()))
        .<Class<?>>map(method -> boxed(method.getReturnType()))
        .orElse(Object.class);
  }

  private static int distance(Class<?> argument, Class<?> parameter) {
    int widened =
        WIDENING.contains(argument) ? WIDENING.indexOf(parameter) - WIDENING.indexOf(argument) : -1;
    return argument == parameter
        ? 0
        : parameter.isAssignableFrom(argument) ? 1 : widened > 0 ? 1 + widened : 100;
  }

  private static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }
}

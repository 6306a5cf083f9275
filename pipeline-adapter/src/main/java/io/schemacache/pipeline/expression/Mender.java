package io.schemacache.pipeline.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.utils.StringUtils;
import org.apache.flink.cdc.runtime.parser.JaninoCompiler;

/**
 * Turns stock's tree of an expression into Java. Stock writes SQL's operators as Java's, which
 * drops brackets, fails on NULL and compares numbers by their classes. So each operator becomes a
 * call of ours, and every function stays stock's.
 */
final class Mender {
  private final Scope scope;
  private final Script script;
  private final StockCalls stock;

  Mender(Scope scope, Script script) {
    this.scope = scope;
    this.script = script;
    this.stock = new StockCalls(scope, script, this::mend);
  }

  static String nameOf(SqlIdentifier identifier) {
    return identifier.names.get(identifier.names.size() - 1);
  }

  Term mend(SqlNode node) {
    if (node instanceof SqlLiteral) {
      return literal((SqlLiteral) node);
    } else if (node instanceof SqlIdentifier) {
      return stock
          .function((SqlIdentifier) node)
          .orElseGet(
              () -> {
                Scope.Variable variable = scope.variable(nameOf((SqlIdentifier) node));
                return new Term(script.input(variable.input), variable.type);
              });
    }
    return node instanceof SqlCase ? cases((SqlCase) node) : call((SqlCall) node);
  }

  private Term literal(SqlLiteral literal) {
    Object value = literal.getValue();
    if (value == null) {
      return Term.NULL;
    } else if (literal instanceof SqlNumericLiteral && !((SqlNumericLiteral) literal).isInteger()) {
      boolean isExact = ((SqlNumericLiteral) literal).isExact();
      return new Term(
          script.constant(isExact ? value : (Object) ((Number) value).doubleValue()),
          Double.class,
          isExact);
    }
    String text = stock.textOf(literal);
    return Term.boxed(
        text,
        value instanceof Number
            ? (text.endsWith("L") ? Long.class : Integer.class)
            : value instanceof Boolean ? Boolean.class : String.class);
  }

  private Term call(SqlCall call) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    switch (call.getKind()) {
      case PLUS:
      case MINUS:
      case TIMES:
      case DIVIDE:
      case MOD:
        return arithmetic(
            call.getKind() == SqlKind.MOD ? '%' : name.charAt(0),
            mend(call.operand(0)),
            mend(call.operand(1)));
      case AND:
      case OR:
        return logic(call.getKind() == SqlKind.OR, mend(call.operand(0)), mend(call.operand(1)));
      case NOT:
      case IS_NULL:
      case IS_NOT_NULL:
      case IS_TRUE:
      case IS_NOT_TRUE:
      case IS_FALSE:
      case IS_NOT_FALSE:
        return test(
            Operators.class, StringUtils.convertToCamelCase(call.getKind().name()), operands(call));
      case EQUALS:
      case NOT_EQUALS:
      case LESS_THAN:
      case LESS_THAN_OR_EQUAL:
      case GREATER_THAN:
      case GREATER_THAN_OR_EQUAL:
        return comparison(
            call.getKind() == SqlKind.EQUALS
                ? "equal"
                : StringUtils.convertToCamelCase(call.getKind().name()),
            operands(call));
      case CAST:
        return isAddedNumberCast(call) ? numberOrCast(call) : stock.call(call);
      case BETWEEN:
        return name.endsWith(" SYMMETRIC")
            ? stock.call(call)
            : comparison(name.startsWith("NOT") ? "notBetween" : "between", operands(call));
      case IN:
      case NOT_IN:
        List<String> list =
            ((SqlNodeList) call.operand(1))
                .stream().map(item -> mend(item).code).collect(Collectors.toList());
        return comparison(
            call.getKind() == SqlKind.IN ? "in" : "notIn",
            Arrays.asList(
                mend(call.operand(0)).code, "new Object[] {" + String.join(", ", list) + "}"));
      case LIKE:
        List<String> arguments = operands(call);
        arguments.add(
            0,
            "(" + Like.class.getName() + ") " + script.constant(new Like(name.startsWith("NOT"))));
        return test(Like.class, "matches", arguments);
      default:
        if (name.equals("IF") && call.operandCount() == 3) {
          return choice(mend(call.operand(0)), mend(call.operand(1)), mend(call.operand(2)));
        }
        return name.equals("COALESCE") && scope.language.userFunctionNamed(name) < 0
            ? coalesce(call.getOperandList())
            : stock.call(call);
    }
  }

  /**
   * The validator casts numbers to a common DECIMAL of at most 19 digits, which can round them. Our
   * operators need no such cast.
   */
  private static boolean isAddedNumberCast(SqlCall cast) {
    return cast.getParserPosition().equals(SqlParserPos.ZERO)
        && cast.operand(1).toString().startsWith("DECIMAL");
  }

  private Term numberOrCast(SqlCall cast) {
    Term value = mend(cast.operand(0));
    return value.isNumber()
        ? Term.boxed(
            Term.call(Numbers.class, "toBigDecimal", value.code),
            scope.language.javaClassOf(DataTypes.DECIMAL(1, 0)))
        : stock.call(cast);
  }

  private List<String> operands(SqlCall call) {
    return call.getOperandList().stream()
        .map(operand -> mend(operand).code)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static Term test(Class<?> owner, String function, List<String> arguments) {
    return Term.boxed(Term.call(owner, function, arguments.toArray(new String[0])), Boolean.class);
  }

  private static Term comparison(String function, List<String> operands) {
    List<String> arguments = new ArrayList<>(operands);
    arguments.add(JaninoCompiler.DEFAULT_TIME_ZONE);
    return test(Comparisons.class, function, arguments);
  }

  private Term arithmetic(char operator, Term left, Term right) {
    if (left.type == String.class || right.type == String.class) {
      // In a filter, stock lets Java join them.
      return Term.boxed(left.typed() + " " + operator + " " + right.typed(), String.class);
    }
    Term result =
        Term.promoted(
            Term.call(Numbers.class, "compute", "'" + operator + "'", left.code, right.code),
            left,
            right);
    script.divides |= operator == '/' && !result.isWhole();
    return result;
  }

  /** As in stock, the right side is not computed if the left one decides. */
  private Term logic(boolean deciding, Term left, Term right) {
    String first = script.local(Object.class);
    return new Term(
        String.format(
            "(%s ? %s : %s)",
            Term.call(Operators.class, deciding ? "isTrue" : "isFalse", first + " = " + left.code),
            first,
            Term.call(Operators.class, deciding ? "or" : "and", first, right.code)),
        Boolean.class);
  }

  private Term cases(SqlCase cases) {
    Term result = mend(cases.getElseOperand());
    for (int i = cases.getWhenOperands().size() - 1; i >= 0; i--) {
      result =
          choice(
              mend(cases.getWhenOperands().get(i)), mend(cases.getThenOperands().get(i)), result);
    }
    return result;
  }

  private Term coalesce(List<SqlNode> values) {
    Term first = mend(values.get(0));
    if (values.size() == 1) {
      return first;
    }
    String held = script.local(Object.class);
    return either(
        "(" + held + " = " + first.code + ") != null",
        new Term(held, first.type, first.isExact),
        coalesce(values.subList(1, values.size())));
  }

  private static Term choice(Term condition, Term then, Term otherwise) {
    return either(Term.call(Operators.class, "isTrue", condition.code), then, otherwise);
  }

  private static Term either(String condition, Term then, Term otherwise) {
    String code = "(" + condition + " ? " + then.code + " : " + otherwise.code + ")";
    if (then.type == otherwise.type && then.isExact == otherwise.isExact) {
      return new Term(code, then.type, then.isExact);
    }
    // Which way a division goes must not depend on the branch that was taken.
    Term common = Term.promoted(code, then, otherwise);
    return !common.isNumber() || common.isWhole()
        ? common
        : new Term(
            Term.boxed(
                    common.isExact
                        ? Term.call(Numbers.class, "toBigDecimal", code)
                        : common.typed(),
                    common.type)
                .code,
            common.type,
            common.isExact);
  }
}

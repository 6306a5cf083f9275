package io.schemacache.pipeline.expression;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.runtime.parser.JaninoCompiler;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ScriptEvaluator;

/** Collects the inputs and the local variables of one expression, and compiles it. */
final class Script {
  private final StockLanguage language;
  private final List<Input> inputs = new ArrayList<>();
  private final Map<String, String> declarations = new LinkedHashMap<>();
  private boolean callsUsersCode;

  /** Whether it has a division that is not one of whole numbers. */
  boolean divides;

  Script(StockLanguage language) {
    this.language = language;
  }

  /** Returns the text for a value that is read before the expression runs. */
  String input(Input input) {
    inputs.add(input);
    return "in[" + (inputs.size() - 1) + "]";
  }

  String constant(Object value) {
    return input(image -> value);
  }

  /** Returns the name of a new variable, which holds a part that is needed twice. */
  String local(Class<?> type) {
    String name = "$" + declarations.size();
    declarations.put(name, type.getCanonicalName() + " " + name + " = null;");
    return name;
  }

  /** Makes a user's function available under the name that stock's text has for it. */
  void use(int userFunction) {
    Object instance = language.userFunctionInstances.get(userFunction);
    declare(
        "__instanceOf" + language.userFunctions.get(userFunction).getClassName(),
        instance.getClass(),
        image -> instance);
    callsUsersCode = true;
  }

  private void declare(String name, Class<?> type, Input value) {
    declarations.computeIfAbsent(
        name,
        same -> String.format("%s %s = (%1$s) %s;", type.getCanonicalName(), name, input(value)));
  }

  Formula compile(Term result, String place) throws CompileException {
    if (result.code.contains(JaninoCompiler.DEFAULT_TIME_ZONE)) {
      declare(JaninoCompiler.DEFAULT_TIME_ZONE, String.class, image -> language.zone);
    }
    if (result.code.contains(JaninoCompiler.DEFAULT_EPOCH_TIME)) {
      declare(JaninoCompiler.DEFAULT_EPOCH_TIME, Long.class, image -> image.epochMillis);
    }
    String text =
        language.imports + String.join("", declarations.values()) + "return " + result.code + ";";
    Formula.Code code = language.compiled.getIfPresent(text);
    if (code == null) {
      ScriptEvaluator compiler = new ScriptEvaluator();
      compiler.setParentClassLoader(Script.class.getClassLoader());
      code = compiler.createFastEvaluator(text, Formula.Code.class, new String[] {"in"});
      language.compiled.put(text, code);
    }
    return new Formula(code, inputs, place, callsUsersCode, divides);
  }
}

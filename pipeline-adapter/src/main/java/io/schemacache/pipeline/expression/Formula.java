package io.schemacache.pipeline.expression;

import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.runtime.Stop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled expression. For one thread. */
public final class Formula implements Input {
  /** What Janino implements. */
  public interface Code {
    @Nullable Object run(@Nullable Object[] in);
  }

  public final boolean divides;
  private final Code code;
  private final Input[] inputs;
  private final String place;
  private final boolean callsUsersCode;

  /** Takes a phrase that names the column, the table and the rule. */
  Formula(Code code, List<Input> inputs, String place, boolean callsUsersCode, boolean divides) {
    this.divides = divides;
    this.code = code;
    this.inputs = inputs.toArray(new Input[0]);
    this.place = place;
    this.callsUsersCode = callsUsersCode;
  }

  @Override
  public @Nullable Object of(Inputs image) {
    @Nullable Object[] values = new Object[inputs.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs[i].of(image);
    }
    try {
      return code.run(values);
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /**
   * Returns the error for the job. The messages of stock's functions hold row values, so only a
   * user's own are kept.
   */
  public RuntimeException failure(RuntimeException cause) {
    if (cause instanceof Numbers.DoesNotFit) {
      return new Stop(
          "In "
              + place
              + ", a row's result does not fit its type, "
              + cause.getMessage()
              + ". CAST its operands to a type that holds it, such as BIGINT, DOUBLE or a DECIMAL of up to 19 digits, and go on from the last checkpoint.");
    }
    return new IllegalStateException(
        "A row has failed in " + place + ".",
        callsUsersCode ? cause : Failures.withoutMessages(cause));
  }
}

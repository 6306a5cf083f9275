package io.schemacache.internal.reflect;

/** What to do with a throwable that was caught. */
public final class Failures {
  private static final int MAX_CAUSES = 8;

  private Failures() {}

  /** Throws {@code t} as it is, checked or not. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException rethrow(Throwable t) throws T {
    throw (T) t;
  }

  /**
   * Returns a copy that is safe to log: the classes and stack frames of {@code t} and its causes,
   * without their messages, which may hold row values.
   */
  public static Throwable withoutMessages(Throwable t) {
    return new Redacted(t, MAX_CAUSES);
  }

  private static final class Redacted extends Exception {
    private static final long serialVersionUID = 1L;

    Redacted(Throwable original, int causes) {
      super(
          original.getClass().getName(),
          original.getCause() == null || causes == 0
              ? null
              : new Redacted(original.getCause(), causes - 1));
      setStackTrace(original.getStackTrace());
    }
  }
}

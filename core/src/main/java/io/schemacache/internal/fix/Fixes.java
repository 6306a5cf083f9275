package io.schemacache.internal.fix;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes which fixes found their place in one reader or enumerator, and warns of the others. */
public final class Fixes {
  private static final Logger LOG = LoggerFactory.getLogger(Fixes.class);

  /**
   * Finds what a fix depends on in the connector.
   *
   * @param <T> the fix
   */
  public interface Search<T> {
    T run() throws ReflectiveOperationException;
  }

  private final List<String> on = new ArrayList<>();

  /** Returns a fix, or null after one warning if this release has no place for it. */
  public <T> @Nullable T turnOn(Fix fix, Search<T> search) {
    try {
      T found = search.run();
      on.add(fix.id());
      return found;
    } catch (ReflectiveOperationException | LinkageError e) {
      leaveOff(fix, "this connector release has no place for it (" + e + ")");
      return null;
    }
  }

  /** Warns that a fix which the job would have is off. */
  public void leaveOff(Fix fix, String reason) {
    LOG.warn(
        "Schema Cache's fix '{}' is off: {}. If the release has the fault, rows can be lost as they are without Schema Cache.",
        fix.id(),
        reason);
  }

  /** For a search whose fix builds on another, which may be off. */
  public static <T> T need(@Nullable T other, Fix name) throws ReflectiveOperationException {
    if (other == null) {
      throw new ReflectiveOperationException("it needs " + name.id());
    }
    return other;
  }

  /** Warns that no fix can be installed, because the way into the connector is missing. */
  public void turnAllOff(Throwable cause) {
    on.clear();
    LOG.warn(
        "Schema Cache's fixes are off: this source has no place for them ({})."
            + " Rows can be lost as they are without Schema Cache.",
        cause.toString());
  }

  /** Returns the sentence for the start-up line. */
  public String describe() {
    return on.isEmpty() ? "No fixes are on." : "Fixes on: " + String.join(", ", on) + ".";
  }
}

package io.schemacache.internal.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.util.Properties;

/** Reads the small files that describe our jars. */
public final class Resources {
  private Resources() {}

  /**
   * Opens the jar anew: the JDK's shared handle is closed with any job's class loader that has used
   * it.
   */
  public static Properties read(URL resource) {
    try {
      URLConnection connection = resource.openConnection();
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        Properties properties = new Properties();
        properties.load(in);
        return properties;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

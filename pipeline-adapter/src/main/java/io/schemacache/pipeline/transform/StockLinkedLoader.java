package io.schemacache.pipeline.transform;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.cdc.runtime.operators.transform.PostTransformOperator;
import org.apache.flink.util.IOUtils;

/**
 * Loads the transform's classes so that they see the Calcite and the Janino that stock sees. If
 * Flink's own lib folder has Flink CDC, stock runs from there, while a job's classes would find
 * those libraries in the copy that came with the job.
 */
final class StockLinkedLoader extends ClassLoader {
  private static final ClassLoader OURS = StockLinkedLoader.class.getClassLoader();
  private static final ClassLoader STOCKS = PostTransformOperator.class.getClassLoader();

  private StockLinkedLoader() {
    super(STOCKS);
  }

  /** Takes the simple name of a class of this package. */
  static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(
        "io.schemacache.pipeline.transform." + name,
        true,
        OURS.equals(STOCKS) ? OURS : new StockLinkedLoader());
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.matches("io\\.schemacache\\.pipeline\\.(transform|expression)\\..*")) {
      return (name.startsWith("io.schemacache.") ? OURS : STOCKS).loadClass(name);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = OURS.getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      ByteArrayOutputStream code = new ByteArrayOutputStream();
      IOUtils.copyBytes(in, code, false);
      return defineClass(name, code.toByteArray(), 0, code.size());
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}

package io.schemacache.testkit;

import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Loads its own copy of the library from the given jars, and everything else from the class path.
 */
public final class LibraryLoader extends URLClassLoader {
  public LibraryLoader(URL... jars) {
    super(jars, LibraryLoader.class.getClassLoader());
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    return findResource(name.replace('.', '/') + ".class") != null
        ? findClass(name)
        : super.loadClass(name, resolve);
  }

  /** Calls {@code wrap} as compiled code would; reflection would resolve the other methods too. */
  public Object wrap(Class<?> owner, Class<?> parameter, Object argument) throws Throwable {
    Class<?> copy = loadClass(owner.getName());
    return MethodHandles.privateLookupIn(copy, MethodHandles.lookup())
        .findStatic(copy, "wrap", java.lang.invoke.MethodType.methodType(copy, parameter))
        .invoke(argument);
  }
}

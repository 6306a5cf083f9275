package io.schemacache.release;

import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a program can link to in a class, one line each, wherever in our hierarchy it is declared.
 */
final class Signatures {
  private Signatures() {}

  static Set<String> of(Class<?> type) {
    Set<String> lines = new TreeSet<>();
    String prefix = type.getName() + " ";
    if (Modifier.isPublic(type.getModifiers())) {
      lines.add(prefix + "is public");
    }
    Stream.of(type.getConstructors()).forEach(c -> lines.add(prefix + "new" + parameters(c)));
    for (Class<?> c = type;
        c != null && c.getName().startsWith("io.schemacache.");
        c = c.getSuperclass()) {
      Stream.concat(
              Stream.ofNullable(c.getGenericSuperclass()), Stream.of(c.getGenericInterfaces()))
          .forEach(parent -> lines.add(prefix + "is a " + parent.getTypeName()));
      Stream.of(c.getDeclaredFields())
          .filter(Signatures::isLinkable)
          .forEach(f -> lines.add(prefix + member(f, f.getGenericType())));
      Stream.of(c.getDeclaredMethods())
          .filter(Signatures::isLinkable)
          .forEach(m -> lines.add(prefix + method(m)));
    }
    return lines;
  }

  private static boolean isLinkable(Member member) {
    return Modifier.isPublic(member.getModifiers()) && !member.isSynthetic();
  }

  private static String method(Method method) {
    return member(method, method.getGenericReturnType()) + parameters(method);
  }

  private static String member(Member member, Type type) {
    return (Modifier.isStatic(member.getModifiers()) ? "static " : "")
        + type.getTypeName()
        + " "
        + member.getName();
  }

  private static String parameters(Executable executable) {
    return Stream.of(executable.getGenericParameterTypes()).map(Type::getTypeName).toList()
        + " throws "
        + Arrays.stream(executable.getExceptionTypes()).map(Class::getName).toList();
  }
}

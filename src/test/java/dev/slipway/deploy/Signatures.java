package dev.slipway.deploy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.SortedSet;
import java.util.TreeSet;

/** All that a compiled program can link to in a package, one line for each thing. */
final class Signatures {
  private final SortedSet<String> lines = new TreeSet<>();

  private Signatures() {}

  static SortedSet<String> of(String packageName) throws IllegalAccessException {
    Signatures signatures = new Signatures();
    for (JavaClass type :
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(packageName)) {
      if (Modifier.isPublic(type.reflect().getModifiers())) {
        signatures.add(type.reflect());
      }
    }
    return signatures.lines;
  }

  private void add(Class<?> type) throws IllegalAccessException {
    String name = type.getName();
    if (type.getGenericSuperclass() != null) {
      lines.add(name + " extends " + type.getGenericSuperclass().getTypeName());
    }
    for (Type implemented : type.getGenericInterfaces()) {
      lines.add(name + " implements " + implemented.getTypeName());
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      add(constructor, "<init>" + descriptor(void.class, constructor.getParameterTypes()));
    }
    for (Method method : type.getDeclaredMethods()) {
      // The caller casts what it takes out of a list, so the type of the elements counts too.
      Type result = method.getGenericReturnType();
      add(
          method,
          method.getName()
              + descriptor(method.getReturnType(), method.getParameterTypes())
              + (result instanceof Class ? "" : " " + result.getTypeName()));
    }
    for (Field field : type.getFields()) {
      add(field, field.getName() + ":" + field.getType().descriptorString() + constant(field));
    }
  }

  private void add(Member member, String signature) {
    int modifiers = member.getModifiers();
    if (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers)) {
      String kind =
          Modifier.toString(modifiers & (Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT));
      lines.add((member.getDeclaringClass().getName() + "." + signature + " " + kind).strip());
    }
  }

  /** The compiler copies a constant into the program, which then keeps the old value. */
  private static String constant(Field field) throws IllegalAccessException {
    boolean copied = field.getType().isPrimitive() || field.getType() == String.class;
    return copied && Modifier.isStatic(field.getModifiers()) ? "=" + field.get(null) : "";
  }

  private static String descriptor(Class<?> result, Class<?>[] parameters) {
    return MethodType.methodType(result, parameters).toMethodDescriptorString();
  }
}

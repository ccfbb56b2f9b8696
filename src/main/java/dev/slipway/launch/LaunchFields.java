package dev.slipway.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One JSON object of a launch file. Whatever is wrong in it is reported with the field's path. */
final class LaunchFields {
  private final String path;
  private final Map<?, ?> fields;

  LaunchFields(String path, Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      throw new IllegalArgumentException((path.isEmpty() ? "it" : path) + " must be an object");
    }
    this.path = path.isEmpty() ? "" : path + ".";
    this.fields = map;
  }

  LaunchFields allow(String... names) {
    for (Object name : fields.keySet()) {
      if (!Arrays.asList(names).contains(name.toString())) {
        throw wrong(name.toString(), "is not a field; there are " + String.join(", ", names));
      }
    }
    return this;
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  LaunchFields object(String name) {
    Object value = fields.get(name);
    return new LaunchFields(path + name, value == null ? Map.of() : value);
  }

  List<LaunchFields> objects(String name) {
    List<LaunchFields> objects = new ArrayList<>();
    for (Object value : list(name)) {
      objects.add(new LaunchFields(path + name + "[" + objects.size() + "]", value));
    }
    return objects;
  }

  List<String> words(String name) {
    List<String> words = new ArrayList<>();
    for (Object value : list(name)) {
      if (!(value instanceof String word)) {
        throw wrong(name, "must hold only strings");
      }
      words.add(word);
    }
    return words;
  }

  List<Integer> numbers(String name) {
    List<Integer> numbers = new ArrayList<>();
    for (Object value : list(name)) {
      if (!(value instanceof Long number)) {
        throw wrong(name, "must hold only whole numbers");
      }
      numbers.add(number.intValue());
    }
    return numbers;
  }

  private List<?> list(String name) {
    if (fields.get(name) instanceof List<?> list) {
      return list;
    }
    if (has(name)) {
      throw wrong(name, "must be a list");
    }
    return List.of();
  }

  @Nullable String text(String name) {
    Object value = fields.get(name);
    if (value != null && !(value instanceof String || value instanceof Long)) {
      throw wrong(name, "must be a string or a whole number");
    }
    return value == null ? null : value.toString();
  }

  /** Text that is safe in the name of a file or a variable. */
  String name(String name) {
    String text = text(name);
    if (text == null || text.isEmpty()) {
      throw wrong(name, "is missing");
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > 'z' || !(Character.isLetterOrDigit(c) || c == '_' || c == '-' || c == '.')) {
        throw wrong(name, "is \"" + text + "\"; use letters, digits, '_', '-' and '.'");
      }
    }
    return text;
  }

  String oneOf(String name, List<String> choices, String otherwise) {
    String text = text(name);
    if (text != null && !choices.contains(text)) {
      throw wrong(name, "is \"" + text + "\"; use one of " + String.join(", ", choices));
    }
    return text == null ? otherwise : text;
  }

  int number(String name, int most, int otherwise) {
    if (fields.get(name) instanceof Long number && number >= 0 && number <= most) {
      return number.intValue();
    }
    if (fields.get(name) instanceof String text) {
      throw wrong(name, "is the string \"" + text + "\"; use a number without quotes");
    }
    if (has(name)) {
      throw wrong(name, "is " + fields.get(name) + "; use a number from 0 to " + most);
    }
    return otherwise;
  }

  boolean flag(String name) {
    if (fields.get(name) instanceof Boolean flag) {
      return flag;
    }
    if (has(name)) {
      throw wrong(name, "must be true or false, without quotes");
    }
    return false;
  }

  IllegalArgumentException wrong(String name, String why) {
    return new IllegalArgumentException(path + name + " " + why);
  }
}

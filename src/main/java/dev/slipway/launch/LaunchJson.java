package dev.slipway.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Parses JSON into maps, lists, strings, longs and booleans, leaving out fields that are null. A
 * JSON library would take longer to load than the whole init takes to run. Text is bytes, one to a
 * char, and escapes become UTF-8.
 */
final class LaunchJson {
  private static final int MAX_DEPTH = 16;
  private static final String BYTE_ORDER_MARK = "\357\273\277";
  private static final Object NULL = new Object();

  private final String text;
  private int at;

  private LaunchJson(String text) {
    this.text = text;
  }

  static Object parse(String text) {
    LaunchJson json = new LaunchJson(text);
    json.take(BYTE_ORDER_MARK);
    Object value = json.value(0);
    json.skipSpace();
    if (json.at < text.length()) {
      throw json.expected("the end");
    }
    return value;
  }

  private Object value(int depth) {
    if (depth > MAX_DEPTH) {
      throw expected("less nesting");
    }
    if (take("{")) {
      return object(depth);
    } else if (take("[")) {
      return array(depth);
    } else if (take("\"")) {
      return string();
    } else if (take("true")) {
      return true;
    } else if (take("false")) {
      return false;
    }
    return take("null") ? NULL : number();
  }

  private Map<String, Object> object(int depth) {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (take("}")) {
      return fields;
    }
    do {
      need("\"");
      String name = string();
      need(":");
      Object value = value(depth + 1);
      if (!NULL.equals(value) && fields.put(name, value) != null) {
        throw expected("\"" + name + "\" only once");
      }
    } while (take(","));
    need("}");
    return fields;
  }

  private List<Object> array(int depth) {
    List<Object> values = new ArrayList<>();
    if (take("]")) {
      return values;
    }
    do {
      values.add(value(depth + 1));
    } while (take(","));
    need("]");
    return values;
  }

  private Long number() {
    int end = at;
    while (end < text.length() && "+-.eE0123456789".indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    try {
      Long number = Long.valueOf(text.substring(at, end));
      at = end;
      return number;
    } catch (NumberFormatException e) {
      throw expected(end == at ? "a value" : "a whole number");
    }
  }

  private String string() {
    StringBuilder bytes = new StringBuilder();
    while (at < text.length() && text.charAt(at) >= ' ') {
      if (text.startsWith("\\u", at)) {
        bytes.append(unicodeEscapes());
        continue;
      }
      char c = text.charAt(at++);
      if (c == '"') {
        return bytes.toString();
      }
      bytes.append(c == '\\' ? escape() : c);
    }
    throw expected("a closing quote");
  }

  private char escape() {
    int known = at < text.length() ? "\"\\/bfnrt".indexOf(text.charAt(at++)) : -1;
    if (known < 0) {
      throw expected("an escape");
    }
    return "\"\\/\b\f\n\r\t".charAt(known);
  }

  /** Taken together, since two may be the halves of one character. */
  private String unicodeEscapes() {
    StringBuilder chars = new StringBuilder();
    for (; text.startsWith("\\u", at); at += 6) {
      try {
        chars.append((char) HexFormat.fromHexDigits(text, at + 2, at + 6));
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw expected("four hexadecimal digits");
      }
      if (text.startsWith("0000", at + 2)) {
        throw expected("a character other than NUL");
      }
    }
    return new String(chars.toString().getBytes(UTF_8), ISO_8859_1);
  }

  private void skipSpace() {
    while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
  }

  private boolean take(String token) {
    skipSpace();
    boolean found = text.startsWith(token, at);
    at += found ? token.length() : 0;
    return found;
  }

  private void need(String token) {
    if (!take(token)) {
      throw expected("'" + token + "'");
    }
  }

  private IllegalArgumentException expected(String what) {
    return new IllegalArgumentException("bad JSON: expected " + what + " at byte " + at);
  }
}

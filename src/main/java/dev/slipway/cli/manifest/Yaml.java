package dev.slipway.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Writes YAML in which a script stays a readable block. The libraries put a whole script in quotes
 * on one line once any of its lines ends in a space.
 */
public final class Yaml {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z/][\\w./-]*");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

  private Yaml() {}

  public static String of(JsonNode object) {
    StringBuilder out = new StringBuilder();
    members(object, "", "", out);
    return out.toString();
  }

  private static void members(
      JsonNode object, String firstIndent, String indent, StringBuilder out) {
    String lead = firstIndent;
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      out.append(lead).append(text(member.getKey())).append(':');
      value(member.getValue(), indent, out);
      lead = indent;
    }
  }

  private static void value(JsonNode node, String indent, StringBuilder out) {
    String deeper = indent + "  ";
    if (node.isObject() && !node.isEmpty()) {
      members(node, "\n" + deeper, deeper, out);
    } else if (node.isArray() && !node.isEmpty()) {
      out.append('\n');
      for (JsonNode item : node) {
        out.append(deeper).append('-');
        if (item.isObject() && !item.isEmpty()) {
          members(item, " ", deeper + "  ", out);
        } else {
          value(item, deeper, out);
        }
      }
    } else if (node.isTextual() && fitsBlock(node.asText())) {
      String text = node.asText();
      out.append(text.endsWith("\n\n") ? " |+\n" : text.endsWith("\n") ? " |\n" : " |-\n");
      text.lines().forEach(line -> out.append(line.isEmpty() ? "" : deeper + line).append('\n'));
    } else {
      out.append(' ').append(node.isTextual() ? text(node.asText()) : scalar(node)).append('\n');
    }
  }

  private static boolean fitsBlock(String text) {
    return text.contains("\n")
        && !Character.isWhitespace(text.charAt(0))
        && !UNPRINTABLE.matcher(text).find();
  }

  private static String scalar(JsonNode node) {
    return node.isObject() ? "{}" : node.isArray() ? "[]" : node.asText();
  }

  private static String text(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    String escaped =
        text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\t", "\\t");
    return '"'
        + UNPRINTABLE
            .matcher(escaped)
            .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)))
        + '"';
  }
}

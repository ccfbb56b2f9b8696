package dev.slipway.cli.kube;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;
import org.snakeyaml.engine.v2.schema.Schema;

/** Reads YAML and JSON, and writes JSON, without the start-up cost of an object mapper. */
public final class Documents {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final JsonFactory JSON = new JsonFactory();

  private static final int DEEPEST = 100;

  private Documents() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  /** The documents of a YAML or JSON file, without the empty ones. */
  public static List<JsonNode> readYaml(String text, String source) {
    return readYaml(text, source, new CoreSchema());
  }

  /** The same with every scalar as its text, so that 1e-3 and 007 stay so. */
  public static List<JsonNode> readYamlAsTyped(String text, String source) {
    return readYaml(text, source, new FailsafeSchema());
  }

  private static List<JsonNode> readYaml(String text, String source, Schema schema) {
    Load yaml = new Load(LoadSettings.builder().setSchema(schema).build());
    List<JsonNode> documents = new ArrayList<>();
    try {
      for (Object document : yaml.loadAllFromString(text)) {
        if (document != null) {
          requireShallow(document, DEEPEST, source);
          documents.add(tree(document));
        }
      }
    } catch (MarkedYamlEngineException e) {
      // The library's own message quotes the line, which in a kubeconfig may hold a credential.
      int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
      throw new PluginException(source + ": line " + line + " is not YAML: " + e.getProblem(), e);
    } catch (StackOverflowError e) {
      // The library recurses for each level, and has no limit of its own.
      throw tooDeep(source);
    } catch (YamlEngineException e) {
      throw new PluginException(source + " is not YAML: " + e.getMessage(), e);
    }
    return documents;
  }

  /** An alias inside its own anchor is endlessly deep. */
  private static void requireShallow(@Nullable Object value, int levels, String source) {
    if (levels < 0) {
      throw tooDeep(source);
    }
    Object members = value instanceof Map<?, ?> map ? map.values() : value;
    if (members instanceof Collection<?> items) {
      items.forEach(item -> requireShallow(item, levels - 1, source));
    }
  }

  private static PluginException tooDeep(String source) {
    return new PluginException(source + " is nested more than " + DEEPEST + " levels deep");
  }

  public static JsonNode readJson(String text) throws IOException {
    try (JsonParser parser = JSON.createParser(text)) {
      return parser.nextToken() == null ? NODES.missingNode() : tree(parser);
    }
  }

  /** The last value of a file that a program wrote, which may have one on each line, and NaN. */
  public static JsonNode readLastJson(byte[] file) throws IOException {
    JsonNode last = NODES.missingNode();
    try (JsonParser parser = JSON.createParser(file)) {
      parser.enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
      while (parser.nextToken() != null) {
        last = tree(parser);
      }
    }
    return last;
  }

  static String writeJson(JsonNode tree) {
    StringWriter text = new StringWriter();
    try (JsonParser tokens = tree.traverse();
        JsonGenerator json = JSON.createGenerator(text)) {
      tokens.nextToken();
      json.copyCurrentStructure(tokens);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static JsonNode tree(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      ObjectNode object = object();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        object.set(name, tree(parser));
      }
      return object;
    }
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      ArrayNode array = NODES.arrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(tree(parser));
      }
      return array;
    }
    return switch (parser.currentToken()) {
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> tree(parser.getNumberValue());
      case VALUE_TRUE, VALUE_FALSE -> tree(parser.getBooleanValue());
      case VALUE_NULL -> NODES.nullNode();
      default -> tree(parser.getText());
    };
  }

  private static JsonNode tree(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      ObjectNode object = object();
      map.forEach((name, member) -> object.set(String.valueOf(name), tree(member)));
      return object;
    }
    if (value instanceof Collection<?> items) {
      ArrayNode array = NODES.arrayNode();
      items.forEach(item -> array.add(tree(item)));
      return array;
    }
    if (value instanceof Integer number) {
      return NODES.numberNode(number);
    }
    if (value instanceof Long number) {
      return NODES.numberNode(number);
    }
    if (value instanceof Number number) {
      return NODES.numberNode(number.doubleValue());
    }
    if (value instanceof Boolean truth) {
      return NODES.booleanNode(truth);
    }
    return value == null ? NODES.nullNode() : NODES.textNode(value.toString());
  }
}

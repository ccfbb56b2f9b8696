package dev.slipway.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.transfer.Glob;
import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row for each element, with its variables and the scalars of a JSON file that it wrote. */
public final class MetricsTable {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\(([\\w.]+)\\)");

  private final String pattern;
  private final boolean perElement;
  private final List<JsonNode> elements;
  private final NavigableMap<String, ObjectNode> files = new TreeMap<>();

  /**
   * @param file a path or glob from an element's working directory, perhaps with $(NAME)
   * @param history the job's attempts, and its elements unless it is no array
   */
  public MetricsTable(String file, JsonNode job, JsonNode history) {
    Glob typed = Glob.parse(file);
    if (!RawNames.staysInside(typed.folder() + "name")) {
      throw new PluginException("--metrics " + file + ": give a path inside the working directory");
    }
    if (history.has("omitted")) {
      throw new PluginException("--metrics is for an array of up to 50,000 elements");
    }
    perElement = job.at("/status/perElement").asBoolean();
    pattern = typed.folder() + String.join("/", typed.names());
    elements =
        history.has("elements")
            ? history.get("elements").valueStream().toList()
            : List.of(Documents.object().put("index", 0));
    if (elements.size() > 1 && !perElement && !REFERENCE.matcher(pattern).find()) {
      throw new PluginException(
          "the elements share a folder, so --metrics must name a file of each, such as 'out/$(SLURM_ARRAY_TASK_ID).json'");
    }
  }

  /** What matches the files of all elements. */
  public String glob() {
    return (perElement ? "[0-9]*/" : "") + REFERENCE.matcher(pattern).replaceAll("*");
  }

  /** Throws if it is not JSON. */
  public void add(String path, byte[] content) throws IOException {
    ObjectNode scalars = Documents.object();
    addScalars("", Documents.readLastJson(content), scalars);
    files.put(path, scalars);
  }

  /** Lowest first, and last those that lack the key. */
  public ObjectNode document(@Nullable String sortBy) {
    List<JsonNode> rows = new ArrayList<>();
    for (JsonNode element : elements) {
      ObjectNode row = Documents.object().put("index", element.path("index").asInt());
      row.set("variables", element.optional("variables").orElse(Documents.object()));
      rows.add(row.set("metrics", metricsOf(element)));
    }
    if (sortBy != null) {
      if (rows.stream().allMatch(row -> cell(row, sortBy).isMissingNode())) {
        throw new PluginException(
            "--sort-by %s: no element has it; they have %s"
                .formatted(sortBy, names(rows, "metrics")));
      }
      rows.sort(
          Comparator.comparing((JsonNode row) -> cell(row, sortBy).isMissingNode())
              .thenComparingDouble(row -> cell(row, sortBy).asDouble(Double.NaN))
              .thenComparing(row -> cell(row, sortBy).asText()));
    }
    ObjectNode document = Documents.object();
    document.putArray("elements").addAll(rows);
    return document;
  }

  public static String text(JsonNode document) {
    List<JsonNode> rows = document.path("elements").valueStream().toList();
    List<String> variables = names(rows, "variables");
    List<String> metrics = names(rows, "metrics");
    Table table =
        new Table()
            .add(Stream.of(List.of("INDEX"), variables, metrics).flatMap(List::stream).toList());
    for (JsonNode row : rows) {
      List<String> cells = new ArrayList<>(List.of(row.path("index").asText()));
      variables.forEach(name -> cells.add(row.path("variables").path(name).asText()));
      metrics.forEach(name -> cells.add(row.path("metrics").path(name).asText()));
      table.add(cells);
    }
    return table.toString().replaceAll("[\\p{Cc}&&[^\n]]", "?"); // A job chooses these words.
  }

  /** Of several matches the last in order counts, which is the latest where names are dates. */
  private JsonNode metricsOf(JsonNode element) {
    String index = element.path("index").asText();
    String path =
        (perElement ? index + "/" : "")
            + REFERENCE
                .matcher(pattern)
                .replaceAll(found -> Matcher.quoteReplacement(variable(element, found.group(1))));
    Glob glob = Glob.parse(path);
    JsonNode found = files.get(path);
    if (found != null) {
      return found;
    }
    return files
        .subMap(glob.folder(), true, glob.folder() + Character.MAX_VALUE, false)
        .descendingMap()
        .entrySet()
        .stream()
        .filter(file -> glob.matches(file.getKey().substring(glob.folder().length())))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(Documents.object());
  }

  private static String variable(JsonNode element, String name) {
    JsonNode value =
        name.equals("SLURM_ARRAY_TASK_ID")
            ? element.path("index")
            : element.path("variables").path(name);
    if (value.isMissingNode()) {
      throw new PluginException("--metrics: the sweep has no variable " + name);
    }
    return value.asText();
  }

  private static void addScalars(String prefix, JsonNode owner, ObjectNode scalars) {
    owner.forEachEntry(
        (name, value) -> {
          if (value.isObject()) {
            addScalars(prefix + name + ".", value, scalars);
          } else if (!value.isArray() && !value.isNull()) {
            scalars.set(prefix + name, value);
          }
        });
  }

  private static JsonNode cell(JsonNode row, String name) {
    return row.path("metrics").optional(name).orElse(row.path("variables").path(name));
  }

  private static List<String> names(List<JsonNode> rows, String field) {
    return rows.stream()
        .flatMap(row -> row.path(field).propertyStream())
        .map(Map.Entry::getKey)
        .distinct()
        .toList();
  }
}

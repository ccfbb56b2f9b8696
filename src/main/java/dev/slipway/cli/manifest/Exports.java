package dev.slipway.cli.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.slurm.SbatchOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A bare name in --export means the variable of whoever types sbatch, and that is on this machine.
 */
public final class Exports {
  private static final String OPTION = "--export=";
  private static final Pattern KEYWORD = Pattern.compile("(?i)ALL|NONE|NIL");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?s)(?<name>[^=]+)=(?<quote>[\"']?)(?<value>.*)\\k<quote>");
  private static final Pattern DIRECTIVE = Pattern.compile("(?m)^#SBATCH.*");

  /** sbatch splits the list at commas that are outside quotes. */
  private static final Pattern ITEM = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^,])++");

  /** These describe a machine, so the cluster's own values are the ones that work there. */
  private static final Pattern OF_THE_MACHINE =
      Pattern.compile("(LD_LIBRARY_|MAN|MODULE)?PATH|HOME|USER|LOGNAME|SHELL|PWD|TMPDIR|HOSTNAME");

  private Exports() {}

  /**
   * Adds the variables that the last --export names to the spec's env, and returns the warnings.
   */
  public static List<String> carry(
      List<SbatchOption> options, Map<String, String> here, ObjectNode spec, StoredValues stored) {
    List<String> warnings = new ArrayList<>();
    for (String name : items(lastList(options)).distinct().toList()) {
      if (!isCarried(name)) {
        continue;
      }
      String value = here.get(name);
      if (value == null) {
        warnings.add(
            "--export: "
                + name
                + " is not set here, so the job has it only if the cluster's login environment does");
        continue;
      }
      spec.withArrayProperty("env").add(stored.add(name, value));
    }
    JsonNode arguments = spec.path("sbatchArgs");
    for (int i = 0; i < arguments.size(); i++) {
      String argument = arguments.get(i).asText();
      if (argument.startsWith(OPTION)) {
        Map<String, String> secrets = secrets(argument.substring(OPTION.length()));
        secrets.forEach(
            (name, value) -> spec.withArrayProperty("env").add(stored.add(name, value)));
        ((ArrayNode) arguments).set(i, toBareNames(secrets, argument));
      }
    }
    return warnings;
  }

  /**
   * The typed values of the last --export that look secret. They are stored as a bare name's is.
   */
  public static Map<String, String> secrets(List<SbatchOption> options) {
    Map<String, String> secrets = secrets(lastList(options));
    secrets.keySet().removeIf(name -> !isCarried(name));
    return secrets;
  }

  /** The script, with only the names of these variables left in its directives. */
  public static String withoutValues(Map<String, String> secrets, String script) {
    return DIRECTIVE
        .matcher(script)
        .replaceAll(line -> Matcher.quoteReplacement(toBareNames(secrets, line.group())));
  }

  private static boolean isCarried(String name) {
    return NAME.matcher(name).matches()
        && !KEYWORD.matcher(name).matches()
        && !OF_THE_MACHINE.matcher(name).matches();
  }

  private static Map<String, String> secrets(String list) {
    Map<String, String> secrets = new LinkedHashMap<>();
    items(list)
        .filter(item -> !Tokens.warnings(item).isEmpty())
        .map(ASSIGNMENT::matcher)
        .filter(Matcher::matches)
        .forEach(item -> secrets.put(item.group("name"), item.group("value")));
    return secrets;
  }

  private static String toBareNames(Map<String, String> secrets, String text) {
    String rest = text;
    for (Map.Entry<String, String> secret : secrets.entrySet()) {
      String typed =
          "\\b%s=([\"']?)%s\\1(?![^,\\s\"'])"
              .formatted(Pattern.quote(secret.getKey()), Pattern.quote(secret.getValue()));
      rest = rest.replaceAll(typed, Matcher.quoteReplacement(secret.getKey()));
    }
    return rest;
  }

  private static String lastList(List<SbatchOption> options) {
    return options.stream()
        .filter(option -> option.name().equals("export"))
        .map(option -> requireNonNullElse(option.value(), ""))
        .reduce("", (earlier, later) -> later);
  }

  private static Stream<String> items(String list) {
    return ITEM.matcher(list).results().map(MatchResult::group);
  }
}

package dev.slipway.cli.manifest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.slurm.SbatchOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A bare name in --export means the variable of whoever types sbatch, and that is on this machine.
 */
public final class Exports {
  private static final String OPTION = "--export=";
  private static final Pattern KEYWORD = Pattern.compile("(?i)ALL|NONE|NIL");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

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
    String list =
        options.stream()
            .filter(option -> option.name().equals("export"))
            .map(option -> requireNonNullElse(option.value(), ""))
            .reduce("", (earlier, later) -> later);
    List<String> warnings = new ArrayList<>();
    for (String name : items(list).distinct().toList()) {
      if (!NAME.matcher(name).matches()
          || KEYWORD.matcher(name).matches()
          || OF_THE_MACHINE.matcher(name).matches()) {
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
        String rest =
            items(argument.substring(OPTION.length()))
                .map(item -> withoutSecret(item, spec, stored))
                .collect(joining(","));
        ((ArrayNode) arguments).set(i, OPTION + rest);
      }
    }
    return warnings;
  }

  /** A typed value that looks secret is stored as a bare name's is. */
  private static String withoutSecret(String item, ObjectNode spec, StoredValues stored) {
    String[] nameAndValue = item.split("=", 2);
    if (nameAndValue.length < 2 || Tokens.warnings(item).isEmpty()) {
      return item;
    }
    String value = nameAndValue[1].replaceFirst("(?s)^([\"'])(.*)\\1$", "$2");
    spec.withArrayProperty("env").add(stored.add(nameAndValue[0], value));
    return nameAndValue[0];
  }

  private static Stream<String> items(String list) {
    return ITEM.matcher(list).results().map(MatchResult::group);
  }
}

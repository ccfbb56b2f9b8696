package dev.slipway.cli;

import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Answers kubectl's shell completion, which asks through the program kubectl_complete-slurm. */
final class Completion {
  private static final String OFFER_FILES = ":0";
  private static final String OFFER_NO_FILES = ":4";
  private static final Set<String> CONNECTION =
      Set.of("-n", "--namespace", "--context", "--kubeconfig");

  private Completion() {}

  /** The last word is the one being typed, and may be empty. */
  static int print(List<String> words) {
    String partial = words.isEmpty() ? "" : words.get(words.size() - 1);
    List<String> typed = words.subList(0, Math.max(0, words.size() - 1));
    Optional<List<String>> candidates = candidates(typed, partial);
    candidates.orElse(List.of()).stream()
        .filter(candidate -> candidate.startsWith(partial))
        .forEach(candidate -> Console.print(candidate + "\n"));
    Console.print((candidates.isPresent() ? OFFER_NO_FILES : OFFER_FILES) + "\n");
    return 0;
  }

  private static Optional<List<String>> candidates(List<String> typed, String partial) {
    int at = KubectlSlurm.commandPosition(typed);
    if (at == typed.size() || !KubectlSlurm.COMMANDS.containsKey(typed.get(at))) {
      return Optional.of(List.copyOf(KubectlSlurm.COMMANDS.keySet()));
    }
    CommandSpec command = KubectlSlurm.parser(typed.get(at)).getCommandSpec();
    OptionSpec open = command.optionsMap().get(typed.get(typed.size() - 1));
    if (open != null && open.arity().min() > 0) {
      List<String> values = new ArrayList<>();
      if (open.completionCandidates() != null) {
        open.completionCandidates().forEach(values::add);
      }
      return open.paramLabel().matches("FILE|DIR") ? Optional.empty() : Optional.of(values);
    }
    if (partial.startsWith("-")) {
      return Optional.of(command.options().stream().map(OptionSpec::longestName).toList());
    }
    boolean takesJob =
        command.positionalParameters().stream().anyMatch(p -> p.paramLabel().equals("JOB"));
    return takesJob ? Optional.of(jobNames(typed)) : Optional.empty();
  }

  private static List<String> jobNames(List<String> typed) {
    List<String> flags = new ArrayList<>(List.of("--request-timeout=3s"));
    for (int i = 0; i < typed.size(); i++) {
      if (CONNECTION.contains(typed.get(i).split("=", 2)[0])
          || (i > 0 && CONNECTION.contains(typed.get(i - 1)))) {
        flags.add(typed.get(i));
      }
    }
    List<String> names = new ArrayList<>();
    try {
      ConnectionFlags connection =
          CommandLine.populateCommand(new ConnectionFlags(), flags.toArray(new String[0]));
      Jobs.of(connection)
          .list(null)
          .path("items")
          .forEach(j -> names.add(j.at("/metadata/name").asText()));
      return names;
    } catch (IOException | PluginException | CommandLine.ParameterException e) {
      return List.of(); // An error message would land in the middle of the line being typed.
    }
  }
}

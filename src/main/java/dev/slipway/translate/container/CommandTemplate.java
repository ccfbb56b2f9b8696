package dev.slipway.translate.container;

import dev.slipway.shell.Shell;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A site's own engine: the words to put before the init, with placeholders. No shell reads them.
 */
record CommandTemplate(List<String> words) implements ContainerRuntime {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{[A-Za-z]+}");
  private static final List<String> KNOWN =
      List.of("{image}", "{directory}", "{authfile}", "{source}", "{target}", "{mode}");

  static CommandTemplate parse(String text) {
    if (!text.contains("{image}")) {
      throw new IllegalArgumentException(
          "runtime \"%s\" is not auto, one of %s, or a command template with {image} in it"
              .formatted(text, List.of(BuiltInRuntime.values())));
    }
    for (Matcher found = PLACEHOLDER.matcher(text); found.find(); ) {
      if (!KNOWN.contains(found.group())) {
        throw new IllegalArgumentException(
            "the runtime's template has %s, which is none of %s".formatted(found.group(), KNOWN));
      }
    }
    return new CommandTemplate(List.of(text.strip().split("\\s+")));
  }

  @Override
  public String lacksOfAPod() {
    return "a host name of its own, and a root that can be written, unless the site's engine gives them";
  }

  @Override
  public String name() {
    return "Template";
  }

  @Override
  public String script(String image, boolean withPullSecret) {
    if (withPullSecret && words.stream().noneMatch(word -> word.contains("{authfile}"))) {
      throw new IllegalArgumentException(
          "imagePullSecrets cannot be used on this cluster: its runtime's template has no {authfile}");
    }
    return RuntimeScript.of("template=(" + Shell.words(words) + ")", "template.sh");
  }
}

package dev.slipway.launch;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a launch file: JSON with the field names of a SlurmJob's spec. */
public final class LaunchFile {
  private static final int MAX_GRACE_SECONDS = 1_000_000;

  private static final int MAX_SILENCE_SECONDS = 86_400;

  private LaunchFile() {}

  /**
   * Reads the file's bytes, given one to a char.
   *
   * @throws IllegalArgumentException naming the field that is wrong
   */
  public static Launch parse(String json) {
    LaunchFields spec = new LaunchFields("", LaunchJson.parse(json));
    spec.allow(
        "command",
        "args",
        "entryPoint",
        "roles",
        "completesWith",
        "binding",
        "coordinator",
        "output",
        "terminationGraceSeconds",
        "checkpoint",
        "watchdog",
        "restart",
        "serves",
        "job");
    LaunchFields output = spec.object("output").allow("scratch", "directory");
    LaunchFields coordinator =
        spec.object("coordinator")
            .allow(
                "port",
                "interface",
                "hostSuffix",
                "timeoutSeconds",
                "tfConfig",
                "command",
                "announce");
    boolean entryPoint = spec.flag("entryPoint");
    List<String> command = entryPoint ? spec.words("args") : command(spec);
    List<Launch.Role> roles = roles(spec);
    if (entryPoint && (spec.has("command") || !roles.isEmpty())) {
      throw spec.wrong("entryPoint", "takes the place of command and roles");
    }
    if (!entryPoint && command.isEmpty() == roles.isEmpty()) {
      throw new IllegalArgumentException("give exactly one of command and roles");
    }
    Map<String, String> options =
        options(spec.object("binding").allow("cpus", "gpus", "localRank"), coordinator);
    putIfGiven(options, "--entry-point", entryPoint ? "" : null);
    LaunchFields checkpoint = spec.object("checkpoint").allow("signal", "orElse", "beforeSeconds");
    return new Launch(
        command,
        roles,
        completesWith(spec, roles),
        options,
        service(coordinator),
        output.text("directory"),
        output.flag("scratch"),
        spec.number("terminationGraceSeconds", MAX_GRACE_SECONDS, Launch.DEFAULT_GRACE_SECONDS),
        checkpoint.text("signal"),
        checkpoint.text("orElse"),
        checkpoint.number("beforeSeconds", MAX_GRACE_SECONDS, 0),
        spec.has("watchdog") ? watchdog(spec.object("watchdog")) : null,
        JobSettings.restart(spec.object("restart")).inPlace(),
        spec.object("job").has("kept"),
        spec.flag("serves"));
  }

  private static Launch.Watchdog watchdog(LaunchFields fields) {
    fields.allow("silenceSeconds", "startSeconds", "pattern", "diagnose");
    int silence = fields.number("silenceSeconds", MAX_SILENCE_SECONDS, 0);
    if (silence == 0) {
      throw fields.wrong("silenceSeconds", "must be at least 1");
    }
    return new Launch.Watchdog(
        silence,
        fields.number("startSeconds", MAX_SILENCE_SECONDS, silence),
        requireNonNullElse(fields.text("pattern"), ""),
        fields.words("diagnose"));
  }

  private static List<String> command(LaunchFields fields) {
    List<String> words = fields.words("command");
    List<String> args = fields.words("args");
    if (words.isEmpty() && !args.isEmpty()) {
      throw fields.wrong("args", "needs a command");
    }
    words.addAll(args);
    return words;
  }

  private static List<Launch.Role> roles(LaunchFields spec) {
    List<Launch.Role> roles = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (LaunchFields role : spec.objects("roles")) {
      String name = role.allow("name", "placement", "command", "args").name("name");
      if (!names.add(name)) {
        throw role.wrong("name", "repeats \"" + name + "\"");
      }
      List<String> command = command(role);
      if (command.isEmpty()) {
        throw role.wrong("command", "is missing");
      }
      Launch.Placement placement =
          switch (role.oneOf("placement", List.of("First", "FirstOnNode", "Rest"), "Rest")) {
            case "First" -> Launch.Placement.FIRST;
            case "FirstOnNode" -> Launch.Placement.FIRST_ON_NODE;
            default -> Launch.Placement.REST;
          };
      roles.add(new Launch.Role(name, placement, command));
    }
    return roles;
  }

  private static @Nullable String completesWith(LaunchFields spec, List<Launch.Role> roles) {
    String name = spec.text("completesWith");
    boolean known = name == null;
    for (Launch.Role role : roles) {
      known |= role.name().equals(name);
    }
    if (!known) {
      throw spec.wrong("completesWith", "is \"" + name + "\", which is not a role");
    }
    return name;
  }

  private static Launch.@Nullable Service service(LaunchFields coordinator) {
    List<String> command = coordinator.words("command");
    if (!coordinator.has("announce")) {
      return command.isEmpty() ? null : new Launch.Service(command, null);
    }
    if (command.isEmpty()) {
      throw coordinator.wrong("announce", "needs a command");
    }
    LaunchFields announce = coordinator.object("announce").allow("fdVariable", "format");
    String format =
        announce.oneOf("format", List.of("PortThenHost", "HostColonPort"), "HostColonPort");
    return new Launch.Service(
        command,
        new Launch.Announce(
            announce.name("fdVariable"),
            format.equals("PortThenHost")
                ? Launch.Format.PORT_THEN_HOST
                : Launch.Format.HOST_COLON_PORT));
  }

  private static Map<String, String> options(LaunchFields binding, LaunchFields coordinator) {
    Map<String, String> options = new HashMap<>();
    putIfGiven(options, "--cpus", binding.text("cpus"));
    putIfGiven(options, "--gpus", binding.text("gpus"));
    putIfGiven(options, "--local-rank", binding.text("localRank"));
    putIfGiven(options, "--port", coordinator.text("port"));
    putIfGiven(options, "--interface", coordinator.text("interface"));
    putIfGiven(options, "--host-suffix", coordinator.text("hostSuffix"));
    putIfGiven(options, "--timeout", coordinator.text("timeoutSeconds"));
    putIfGiven(options, "--tf-config", coordinator.flag("tfConfig") ? "" : null);
    return options;
  }

  private static void putIfGiven(Map<String, String> options, String name, @Nullable String value) {
    if (value != null) {
      options.put(name, value);
    }
  }
}

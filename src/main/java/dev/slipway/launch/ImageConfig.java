package dev.slipway.launch;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;

/**
 * What an image says about how it is started. Text is held as bytes, one to a char.
 *
 * @param workingDir empty if it names none
 */
public record ImageConfig(List<String> entryPoint, List<String> command, String workingDir) {
  public static final ImageConfig NONE = new ImageConfig(List.of(), List.of(), "");

  /** Reads an OCI image's configuration, or only its "config", which is what a SIF file keeps. */
  public static ImageConfig parse(String json) {
    LaunchFields whole = new LaunchFields("", LaunchJson.parse(json));
    LaunchFields config = whole.has("config") ? whole.object("config") : whole;
    List<String> entryPoint = config.words("Entrypoint");
    return new ImageConfig(
        // ENTRYPOINT [""] is how a Dockerfile takes back that of its base.
        entryPoint.equals(List.of("")) ? List.of() : entryPoint,
        config.words("Cmd"),
        requireNonNullElse(config.text("WorkingDir"), ""));
  }

  /** As in a Pod with no command: arguments take the place of the image's own command. */
  public List<String> commandWith(List<String> arguments) {
    List<String> words = new ArrayList<>(entryPoint);
    words.addAll(arguments.isEmpty() ? command : arguments);
    return words;
  }
}

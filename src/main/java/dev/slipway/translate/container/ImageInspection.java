package dev.slipway.translate.container;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJobSpec;
import dev.slipway.shell.Shell;

/** How a job learns its image's entry point, command and directory, whatever the runtime. */
public final class ImageInspection {
  private ImageInspection() {}

  /** Shell text that defines {@code inspect_image}, which sets the init's {@code image_options}. */
  public static String script(SlurmJobSpec spec, String image, ContainerRuntime runtime) {
    if (!spec.runsEntryPoint() && !spec.worksInImage()) {
      return "inspect_image() { :; }\n";
    }
    boolean template = runtime instanceof CommandTemplate;
    // A site's engine may have names of its own, which no registry knows.
    boolean inRegistry = ImageReference.isOne(image);
    return (template && inRegistry ? Shell.script("container/registry.sh") : "")
        + Shell.script("container/inspect.sh")
        + "inspect_image() { local %s auth_file=$secrets/%s; find_image_options %s %s; }\n"
            .formatted(
                inRegistry ? ImageReference.parse(image).variables() : "registry=",
                ContainerRuntime.AUTH_FILE,
                template ? "say" : "fail",
                Shell.quote(spec.worksInImage() ? requireNonNullElse(spec.workingDir(), ".") : ""));
  }
}

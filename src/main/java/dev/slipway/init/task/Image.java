package dev.slipway.init.task;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.input.SmallFile;
import dev.slipway.launch.ImageConfig;
import java.io.File;
import java.util.List;

/**
 * The image that the init runs in. Where the batch script found no configuration for it, the start
 * script that Apptainer or Enroot wrote into it says the same.
 */
final class Image {
  private static final String RUNSCRIPT = "/.singularity.d/runscript";
  private static final String ENROOT_SCRIPT = "/etc/rc";
  private static final String BEFORE_ENROOTS_DIRECTORY = "\ncd \"";
  private static final String AFTER_ENROOTS_DIRECTORY = "\" && unset OLDPWD";

  private Image() {}

  /** The entry point, with these arguments or else the image's own. */
  static List<String> command(Options options, List<String> arguments) {
    List<String> command = config(options).commandWith(arguments);
    if (command.isEmpty()) {
      throw new InitFailure(
          "the image names no entry point and no command that could be found; give command");
    }
    return command;
  }

  /** The directory of --image-workdir, which starts from the image's WORKDIR if it is relative. */
  static File directory(Options options) {
    String given = options.text("--image-workdir", ".");
    File start = new File("/", given.startsWith("/") ? "" : config(options).workingDir());
    File directory = given.equals(".") ? start : new File(start, given);
    if (!directory.isDirectory() && !(options.has("--pod") && directory.mkdirs())) {
      throw new InitFailure(
          "the working directory "
              + directory
              + " is not in the image, which is read-only; mount something there");
    }
    return directory;
  }

  private static ImageConfig config(Options options) {
    ImageConfig config = options.has("--image-config") ? read(options) : null;
    String runscript = SmallFile.orEmpty(inImage(options, RUNSCRIPT));
    // A definition file's own %runscript outranks the entry point of the image that it is built on.
    if (!runscript.isEmpty() && (config == null || !runscript.contains("OCI_ENTRYPOINT="))) {
      return new ImageConfig(
          List.of(RUNSCRIPT), List.of(), config == null ? "" : config.workingDir());
    }
    return config != null ? config : ofEnroot(SmallFile.orEmpty(inImage(options, ENROOT_SCRIPT)));
  }

  private static ImageConfig read(Options options) {
    String path = options.text("--image-config", "");
    try {
      return ImageConfig.parse(options.read("--image-config", path));
    } catch (IllegalArgumentException e) {
      throw new InitFailure("--image-config \"" + path + "\"", e);
    }
  }

  /** The script begins by going to the image's directory, so only what follows that is run. */
  private static ImageConfig ofEnroot(String script) {
    int end = script.indexOf(AFTER_ENROOTS_DIRECTORY);
    int start = script.lastIndexOf(BEFORE_ENROOTS_DIRECTORY, end);
    int rest = script.indexOf('\n', end);
    return start < 0 || rest < 0
        ? ImageConfig.NONE
        : new ImageConfig(
            List.of("sh", "-c", script.substring(rest + 1), ENROOT_SCRIPT),
            List.of(),
            script.substring(start + BEFORE_ENROOTS_DIRECTORY.length(), end));
  }

  private static File inImage(Options options, String path) {
    return new File(options.text("--sysroot", "/"), path);
  }
}

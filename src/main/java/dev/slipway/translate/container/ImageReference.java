package dev.slipway.translate.container;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.shell.Shell;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An image in a registry, read as a Pod reads it. The digest is empty if only a tag was given. */
record ImageReference(String registry, String repository, String tag, String digest) {
  private static final int MAX_LENGTH = 512;
  private static final String HUB = "docker.io";
  private static final String HUB_HOST = "registry-1.docker.io";
  private static final Set<String> HUB_NAMES = Set.of("index.docker.io", HUB_HOST);
  private static final String LABEL = "[A-Za-z0-9][A-Za-z0-9-]*+";
  private static final String HOST =
      "%1$s(?:\\.%1$s)++(?::\\d+)?|(?:%1$s|\\[[0-9A-Fa-f:]+]):\\d+|localhost".formatted(LABEL);
  private static final String NAME = "[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+";
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?:docker://)?(?:(?<registry>%s)/)?(?<repository>%2$s(?:/%2$s)*+)".formatted(HOST, NAME)
              + "(?::(?<tag>\\w[\\w.-]{0,127}))?(?:@(?<digest>sha256:[0-9a-f]{64}))?");
  private static final Pattern FILE_NAME = Pattern.compile("[^:@]*\\.(sif|sqsh|sqfs|simg|tar)");

  static boolean isOne(String image) {
    return image.length() <= MAX_LENGTH
        && SYNTAX.matcher(image).matches()
        && !FILE_NAME.matcher(image).matches();
  }

  static ImageReference parse(String image) {
    Matcher parts = SYNTAX.matcher(image);
    if (!isOne(image) || !parts.matches()) {
      throw new IllegalArgumentException(
          "image \"%s\" is neither an absolute path nor a name like registry.example.org/lab/train:2.4"
                  .formatted(image)
              + " (in lower case, and at most %d characters)".formatted(MAX_LENGTH));
    }
    String registry = canonical(requireNonNullElse(parts.group("registry"), HUB));
    String repository = parts.group("repository");
    return new ImageReference(
        registry,
        registry.equals(HUB) && !repository.contains("/") ? "library/" + repository : repository,
        requireNonNullElse(parts.group("tag"), "latest"),
        requireNonNullElse(parts.group("digest"), ""));
  }

  /** One spelling for each registry: Docker Hub has three. */
  static String canonical(String registry) {
    String name = registry.toLowerCase(Locale.ROOT);
    return HUB_NAMES.contains(name) ? HUB : name;
  }

  /** Where the registry answers, which for Docker Hub is not at its name. */
  private String host() {
    return registry.equals(HUB) ? HUB_HOST : registry;
  }

  /** The parts, as the shell names them. */
  String variables() {
    return "registry=%s registry_host=%s repository=%s tag=%s digest=%s"
        .formatted(Shell.quote(registry), Shell.quote(host()), repository, tag, digest);
  }
}

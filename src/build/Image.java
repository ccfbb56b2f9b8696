import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.RegistryImage;
import com.google.cloud.tools.jib.api.TarImage;
import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FilePermissions;
import com.google.cloud.tools.jib.api.buildplan.Platform;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Builds one non-root image from directories, with no container engine. */
public final class Image implements Callable<Integer> {
  @Option(names = "--name", required = true)
  String name;

  @Option(names = "--archive", description = "Write this file, and push nothing.")
  Path archive;

  @Option(names = "--base", description = "Default: an empty image.")
  String base;

  @Option(names = "--layer", required = true, description = "A directory to lay over the root.")
  List<Path> layers;

  @Option(names = "--env")
  Map<String, String> environment = Map.of();

  @Option(names = "--cache", required = true)
  Path cache;

  @Parameters List<String> entryPoint;

  public static void main(String[] arguments) {
    CommandLine command = new CommandLine(new Image());
    command.setExpandAtFiles(false);
    command.setExecutionExceptionHandler(
        (failure, ignored, parsed) -> {
          System.err.println("the image was not built: " + failure.getMessage());
          return 1;
        });
    System.exit(command.execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    JibContainerBuilder image = base == null ? Jib.fromScratch() : Jib.from(inRegistry(base));
    String architecture = System.getProperty("os.arch").replace("aarch64", "arm64");
    image.setPlatforms(Set.of(new Platform(architecture, "linux")));
    image.setUser("65532:65532").setEnvironment(environment).setEntrypoint(entryPoint);
    for (Path directory : layers) {
      image.addFileEntriesLayer(layer(directory));
    }
    Containerizer target =
        archive == null
            ? Containerizer.to(inRegistry(name))
            : Containerizer.to(TarImage.at(archive).named(name));
    target.setBaseImageLayersCache(cache).setApplicationLayersCache(cache);
    System.out.println(name + "@" + image.containerize(target).getDigest());
    return 0;
  }

  private static FileEntriesLayer layer(Path directory) throws IOException {
    FileEntriesLayer.Builder layer = FileEntriesLayer.builder();
    for (String entry : directory.toFile().list()) {
      layer.addEntryRecursive(
          directory.resolve(entry),
          AbsoluteUnixPath.get("/" + entry),
          (file, target) -> FilePermissions.fromOctalString(Files.isExecutable(file) ? "755" : "644"));
    }
    return layer.build();
  }

  /** With the credentials of `docker login` or `podman login`. */
  private static RegistryImage inRegistry(String name) throws InvalidImageReferenceException {
    ImageReference reference = ImageReference.parse(name);
    return RegistryImage.named(reference)
        .addCredentialRetriever(
            CredentialRetrieverFactory.forImage(reference, event -> {}).dockerConfig())
        .addCredentialRetriever(
            CredentialRetrieverFactory.forImage(reference, event -> {}).dockerConfig(podmanLogins()));
  }

  private static Path podmanLogins() {
    return Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"), "containers/auth.json");
  }
}

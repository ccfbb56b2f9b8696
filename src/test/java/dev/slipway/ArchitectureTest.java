package dev.slipway;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses OURS =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.slipway");

  private static final Map<String, List<String>> MAY_IMPORT =
      Map.ofEntries(
          Map.entry("api", List.of()),
          Map.entry("attempt", List.of("slurm")),
          Map.entry("launch", List.of("attempt", "slurm")),
          Map.entry("slurm", List.of()),
          Map.entry("translate", List.of("attempt", "api", "slurm", "launch")),
          Map.entry("lifecycle", List.of("attempt", "api", "slurm", "launch")),
          Map.entry(
              "kubejob", List.of("attempt", "api", "slurm", "launch", "translate", "lifecycle")),
          Map.entry("kueue", List.of("api", "slurm", "launch", "lifecycle")),
          Map.entry("site", List.of("attempt", "slurm", "launch", "transfer")),
          Map.entry(
              "operator",
              List.of(
                  "attempt",
                  "api",
                  "launch",
                  "slurm",
                  "translate",
                  "lifecycle",
                  "kubejob",
                  "kueue",
                  "site",
                  "transfer")),
          Map.entry("init", List.of("attempt", "launch", "slurm")),
          Map.entry("cli", List.of("api", "slurm", "translate", "transfer")),
          Map.entry("transfer", List.of()));

  private static String[] packages(Stream<String> names) {
    return names.map(name -> "dev.slipway." + name + "..").toArray(String[]::new);
  }

  @Test
  void eachPackageImportsOnlyWhatItMay() {
    classes().should().resideInAnyPackage(packages(MAY_IMPORT.keySet().stream())).check(OURS);
    MAY_IMPORT.forEach(
        (name, allowed) ->
            noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of(name)))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                    packages(
                        MAY_IMPORT.keySet().stream()
                            .filter(other -> !other.equals(name) && !allowed.contains(other))))
                .check(OURS));
  }

  @Test
  void onlyOnePackageUsesJna() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.slipway.init.posix..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.sun.jna..")
        .check(OURS);
  }

  @Test
  void decisionsTouchNoFileSocketOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            packages(Stream.of("attempt", "lifecycle", "translate", "slurm", "kubejob", "kueue")))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java.nio.file.Files|java.net.Socket|java.lang.ProcessBuilder|.*KubernetesClient")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(OURS);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(OURS.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void everyPackageIsCheckedForNulls() {
    assertThat(OURS).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
  }
}

package dev.slipway;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses OURS =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.slipway");

  private static final Map<String, List<String>> MAY_IMPORT = new HashMap<>();

  @BeforeAll
  static void readTheTable() throws IOException {
    for (String line : Files.readAllLines(Path.of("src/build/packages.txt"))) {
      if (!line.startsWith("#")) {
        List<String> words = List.of(line.split(":? +|:$"));
        MAY_IMPORT.put(words.get(0), words.subList(1, words.size()));
      }
    }
  }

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
  void whatAPackageMayImportBringsNoFurtherPackage() {
    MAY_IMPORT.forEach(
        (name, allowed) ->
            allowed.forEach(
                other -> assertThat(allowed).as(name).containsAll(MAY_IMPORT.get(other))));
  }

  @Test
  void whatShipsInTheInitNeedsOnlyTheLibrariesThatShipWithIt() {
    classes()
        .that()
        .resideInAnyPackage(
            packages(Stream.concat(Stream.of("init"), MAY_IMPORT.get("init").stream())))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.slipway..",
            "java..",
            "jdk.net",
            "org.jspecify..",
            "com.sun.jna..",
            "com.google.re2j..")
        .check(OURS);
  }

  @Test
  void thePluginUsesNoResourceTypeSinceItShipsWithoutFabric8() {
    noClasses()
        .that()
        .resideInAPackage("dev.slipway.cli..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.slipway.api", "io.fabric8..").and(not(simpleName("Phase"))))
        .check(OURS);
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
            packages(
                Stream.of(
                    "attempt", "lifecycle", "translate", "slurm", "kubejob", "kueue", "service")))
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

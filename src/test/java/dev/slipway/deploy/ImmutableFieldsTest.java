package dev.slipway.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits of the released SlurmJob's own rule. In the tables, [name] is that field's clause. */
class ImmutableFieldsTest {
  private static final String SPEC = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";

  private final JsonNode released;
  private final JsonNode next;

  ImmutableFieldsTest() throws IOException {
    released =
        new YAMLMapper()
            .readTree(new File("src/test/resources/released-crds/slurmjobs.slipway.dev.yaml"));
    next = released.deepCopy();
    next.withObject(SPEC + "/properties/added").put("type", "string");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a new field is immutable         ; [image]            ; [image] && [added]
          a new field comes first          ; [args]             ; [added] && [args]
          a released field becomes mutable ; [args] && [binding]; [binding]
          both at once                     ; [image]            ; [added]
          the order changes                ; [args] && [binding]; [binding] && [args]
          """)
  void aRuleThatFixesNoFieldThatCouldChangeBeforePasses(String edit, String from, String to) {
    assertThat(changesAfterReplacing(from, to)).as(edit).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          [image]            ; [image] && [suspend]                 ; spec.suspend: now immutable
          [image]            ; [added] && [ttlSecondsAfterFinished] ; spec.ttlSecondsAfterFinished: now immutable
          [image]            ; [image] && self.nodes < 9            ; spec: new rule
          [image]            ; [image] && has(self.added)           ; spec: new rule
          [image]            ; ![image]                             ; spec: new rule
          self == oldSelf || ; self == oldSelf &&                   ; spec: new rule
          == oldSelf.image   ; == oldSelf.workingDir                ; spec: new rule
          """)
  void aRuleThatTightensWhatWasReleasedIsNamed(String from, String to, String change) {
    assertThat(changesAfterReplacing(from, to))
        .singleElement()
        .asString()
        .startsWith("v1alpha1." + change);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          [image] || (!has(oldSelf.image))             ; 0
          [suspend] || (!has(oldSelf.suspend))         ; 1
          [image] || (true) ? false : (true)           ; 1
          """)
  void aFieldThatWasImmutableMayChangeOnACondition(String rule, int changes) {
    next.withObject(SPEC)
        .withArray("x-kubernetes-validations")
        .addObject()
        .put("rule", withClauses(rule));

    assertThat(BreakingChanges.between(released, next)).hasSize(changes);
  }

  @Test
  void aNewImmutableFieldMayNotBeRequired() {
    next.withObject(SPEC).withArray("required").add("added");

    assertThat(changesAfterReplacing("[image]", "[image] && [added]"))
        .containsExactly("v1alpha1.spec: now requires added");
  }

  @Test
  void aFieldIsNotNewWhereAnyFieldWasKept() {
    List.of(released, next)
        .forEach(crd -> crd.withObject(SPEC).put("x-kubernetes-preserve-unknown-fields", true));

    assertThat(changesAfterReplacing("[image]", "[image] && [added]"))
        .containsExactly("v1alpha1.spec.added: now immutable");
  }

  private List<String> changesAfterReplacing(String from, String to) {
    ObjectNode fixing =
        (ObjectNode)
            next.at(SPEC + "/x-kubernetes-validations")
                .valueStream()
                .filter(one -> ImmutabilityRule.fields(one.get("rule").asText()).isPresent())
                .findFirst()
                .orElseThrow();
    String rule = fixing.get("rule").asText();
    assertThat(rule).contains(withClauses(from));
    fixing.put("rule", rule.replace(withClauses(from), withClauses(to)));
    return BreakingChanges.between(released, next);
  }

  private static String withClauses(String text) {
    return text.replaceAll(
        "\\[(\\w+)]",
        "(has(self.$1) ? has(oldSelf.$1) && self.$1 == oldSelf.$1 : !has(oldSelf.$1))");
  }
}

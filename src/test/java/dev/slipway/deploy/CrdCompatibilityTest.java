package dev.slipway.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CrdCompatibilityTest {
  private static final YAMLMapper YAML = new YAMLMapper();

  @ParameterizedTest
  @ValueSource(strings = {"slurmjobs.slipway.dev.yaml", "slurmclusters.slipway.dev.yaml"})
  void theCrdsAcceptAllThatTheReleasedOnesDid(String name) throws IOException {
    JsonNode released = YAML.readTree(new File("src/test/resources/released-crds", name));
    assertThat(BreakingChanges.between(released, YAML.readTree(new File("crds", name))))
        .as("what could break a released object; released-crds/ changes only at a release")
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {properties: {a: {type: string}}}       | {properties: {}}                         | v1.a: removed
          {items: {properties: {a: {}}}}          | {items: {properties: {b: {}}}}           | v1[].a: removed
          {type: string}                          | {type: integer}                          | v1: type changed
          {default: 1}                            | {default: 2}                             | v1: default changed
          {required: [a]}                         | {required: [a, b]}                       | v1: now requires b
          {enum: [a, b]}                          | {enum: [a]}                              | v1: enum narrowed
          {}                                      | {enum: [a]}                              | v1: enum narrowed
          {}                                      | {pattern: a}                             | v1: pattern changed
          {minimum: 0}                            | {minimum: 1}                             | v1: minimum raised
          {}                                      | {maxLength: 9}                           | v1: maxLength lowered
          {nullable: true}                        | {}                                       | v1: nullable withdrawn
          {x-kubernetes-validations: [{rule: a}]} | {x-kubernetes-validations: [{rule: b}]}  | v1: new rule b
          {x-kubernetes-validations: [{rule: a}]} | {x-kubernetes-validations: [{rule: b && (a)}]} | v1: new rule b && (a)
          """)
  void aNarrowingIsNamed(String old, String now, String change) throws IOException {
    assertThat(BreakingChanges.between(crd("v1", old), crd("v1", now))).containsExactly(change);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {properties: {a: {}}}                   | {properties: {a: {description: x}, b: {required: [c]}}}
          {required: [a], pattern: a}             | {}
          {enum: [a]}                             | {enum: [b, a]}
          {x-kubernetes-validations: [{rule: a}]} | '{x-kubernetes-validations: [{rule: "b || (a)"}]}'
          {minimum: 1, maxItems: 3}               | {minimum: 0, maxItems: 4}
          {x-kubernetes-validations: [{rule: a}]} | {x-kubernetes-validations: [{rule: a, message: b}]}
          """)
  void aWideningPasses(String old, String now) throws IOException {
    assertThat(BreakingChanges.between(crd("v1", old), crd("v1", now))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          {pattern: a}          ; {pattern: "a|b"}                                                              ; 0
          {pattern: a}          ; {pattern: "ab|b"}                                                             ; 1
          {required: [a]}       ; {x-kubernetes-validations: [{rule: "has(self.a) || b"}]}                      ; 0
          {}                    ; {x-kubernetes-validations: [{rule: "has(self.a) || b"}]}                      ; 1
          {}                    ; {x-kubernetes-validations: [{rule: "!has(self.a) || b"}]}                     ; 0
          {}                    ; {x-kubernetes-validations: [{rule: "!has(self.a) || b ? c : d"}]}             ; 1
          {properties: {a: {}}} ; {properties: {a: {}}, x-kubernetes-validations: [{rule: "!has(self.a) || b"}]} ; 1
          """)
  void anAlternativePassesOnlyIfEveryOldObjectMeetsTheFirst(String old, String now, int changes)
      throws IOException {
    assertThat(BreakingChanges.between(crd("v1", old), crd("v1", now))).hasSize(changes);
  }

  /** In the table, [a] is has(self.a). */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ![a] || !([b] || [c]) ; ![a] || ![b]                   ; 0
          ![a] || !([b] || [c]) ; ![a] || ![c] || ![c.d]         ; 0
          ![a] || !([b] || [c]) ; ![a] || !([b] || [c] || [d])   ; 1
          ![a] || !([b] || [c]) ; ![c] || ![c.d]                 ; 1
          ![a] || !([b] || [c]) ; ![a] || ![c.d]                 ; 1
          ![a] || !([b] || [c]) ; ![a] || ![b] && self.n > 1     ; 1
          [a] || [b] && [c]     ; ([a] || [b]) && [c]            ; 1
          ([a] || [b]) && [c]   ; [a] || [b] && [c]              ; 0
          """)
  void aRuleOnWhichFieldsAreThereMayRefuseOnlyWhatAnOldOneDid(String old, String now, int changes)
      throws IOException {
    assertThat(BreakingChanges.between(withRule(old), withRule(now))).hasSize(changes);
  }

  @Test
  void aVersionMayNotGo() throws IOException {
    assertThat(BreakingChanges.between(crd("v1", "{}"), crd("v2", "{}")))
        .containsExactly("v1: is no longer served");
  }

  private static JsonNode withRule(String rule) throws IOException {
    return crd(
        "v1",
        "{properties: {a: {}, b: {}, c: {}, d: {}}, x-kubernetes-validations: [{rule: \"%s\"}]}"
            .formatted(rule.replaceAll("\\[([a-z.]+)]", "has(self.$1)")));
  }

  private static JsonNode crd(String version, String schema) throws IOException {
    return YAML.readTree(
        "spec: {versions: [{name: %s, served: true, schema: {openAPIV3Schema: %s}}]}"
            .formatted(version, schema));
  }
}

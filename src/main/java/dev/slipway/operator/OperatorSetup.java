package dev.slipway.operator;

import dev.slipway.api.SlurmJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.quarkiverse.operatorsdk.runtime.QuarkusConfigurationService;
import io.quarkiverse.operatorsdk.runtime.QuarkusControllerConfiguration;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurationServiceCustomizer;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.function.Consumer;

/** Sets the operator SDK up. */
@Singleton
final class OperatorSetup implements ConfigurationServiceCustomizer {
  /** No pass changes a cached object, so none needs a copy of it. */
  private static final Cloner SHARE =
      new Cloner() {
        @Override
        public <R extends HasMetadata> R clone(R object) {
          return object;
        }
      };

  private final Settings settings;

  OperatorSetup(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Consumer<ConfigurationServiceOverrider> overrider() {
    return sdk -> {
      sdk.withResourceCloner(SHARE);
      if (settings.leaderElection()) {
        sdk.withLeaderElectionConfiguration(
            LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("slipway")
                .withLeaseNamespace(settings.namespace())
                .build());
      }
    };
  }

  @Produces
  @Singleton
  Operator operator(
      QuarkusConfigurationService sdk, SlurmJobReconciler jobs, SlurmClusterReconciler clusters) {
    Operator operator = new Operator(sdk);
    operator.register(jobs, seeingDeletions(sdk.getConfigurationFor(jobs), sdk));
    operator.register(clusters);
    return operator;
  }

  /** The Quarkus extension loses triggerReconcilerOnAllEvents on the way from the annotation. */
  private static QuarkusControllerConfiguration<SlurmJob> seeingDeletions(
      QuarkusControllerConfiguration<SlurmJob> base, QuarkusConfigurationService sdk) {
    QuarkusControllerConfiguration<SlurmJob> configuration =
        new QuarkusControllerConfiguration<>(
            base.getInformerConfig(),
            base.getName(),
            base.isGenerationAware(),
            base.getAssociatedReconcilerClassName(),
            base.getRetry(),
            base.getRateLimiter(),
            base.maxReconciliationInterval().orElseThrow(),
            base.getFinalizerName(),
            base.fieldManager(),
            base.getWorkflow(),
            base.getResourceTypeName(),
            base.getResourceClass()) {
          @Override
          public boolean triggerReconcilerOnAllEvents() {
            return true;
          }
        };
    configuration.setParent(sdk);
    return configuration;
  }
}

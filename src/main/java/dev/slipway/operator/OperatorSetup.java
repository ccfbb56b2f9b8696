package dev.slipway.operator;

import dev.slipway.api.SlurmJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.quarkiverse.operatorsdk.runtime.QuarkusConfigurationService;
import io.quarkiverse.operatorsdk.runtime.QuarkusControllerConfiguration;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Sets the operator SDK up. */
@Singleton
final class OperatorSetup {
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

  @Produces
  @Singleton
  Operator operator(
      QuarkusConfigurationService base, SlurmJobReconciler jobs, SlurmClusterReconciler clusters) {
    ConfigurationService sdk = adjusted(base);
    Operator operator = new Operator(sdk);
    operator.register(jobs, seeingDeletions(base.getConfigurationFor(jobs), sdk));
    operator.register(clusters, base.getConfigurationFor(clusters));
    return operator;
  }

  /**
   * Not through the extension's ConfigurationServiceCustomizer, which loses the cloner and the
   * client, and so has a new client built for every pass.
   */
  private ConfigurationService adjusted(ConfigurationService base) {
    return ConfigurationService.newOverriddenConfigurationService(
        base,
        sdk -> {
          sdk.withKubernetesClient(base.getKubernetesClient()).withResourceCloner(SHARE);
          if (settings.leaderElection()) {
            sdk.withLeaderElectionConfiguration(
                LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("slipway")
                    .withLeaseNamespace(settings.namespace())
                    .build());
          }
        });
  }

  /** The Quarkus extension loses triggerReconcilerOnAllEvents on the way from the annotation. */
  private static QuarkusControllerConfiguration<SlurmJob> seeingDeletions(
      QuarkusControllerConfiguration<SlurmJob> base, ConfigurationService sdk) {
    return new QuarkusControllerConfiguration<>(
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

      @Override
      public ConfigurationService getConfigurationService() {
        return sdk;
      }
    };
  }
}

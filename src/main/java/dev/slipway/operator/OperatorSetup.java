package dev.slipway.operator;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.kubejob.BatchJob;
import dev.slipway.operator.batchjob.BatchJobCache;
import dev.slipway.operator.batchjob.BatchJobReconciler;
import dev.slipway.operator.cluster.SlurmClusterReconciler;
import dev.slipway.operator.service.SlurmServiceReconciler;
import dev.slipway.operator.slurmjob.SlurmJobReconciler;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.quarkiverse.operatorsdk.runtime.QuarkusConfigurationService;
import io.quarkiverse.operatorsdk.runtime.QuarkusControllerConfiguration;
import io.quarkus.runtime.ApplicationLifecycleManager;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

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
  private final Leadership leadership;

  OperatorSetup(Settings settings, Leadership leadership) {
    this.leadership = leadership;
    this.settings = settings;
  }

  @Produces
  @Singleton
  Operator operator(
      QuarkusConfigurationService base,
      SlurmJobReconciler jobs,
      SlurmClusterReconciler clusters,
      BatchJobReconciler batchJobs,
      SlurmServiceReconciler services) {
    ConfigurationService sdk = adjusted(base);
    Operator operator = new Operator(sdk);
    QuarkusControllerConfiguration<SlurmJob> ofJobs = base.getConfigurationFor(jobs);
    operator.register(jobs, seeingDeletions(ofJobs, ofJobs.getInformerConfig(), sdk));
    operator.register(clusters, base.getConfigurationFor(clusters));
    if (settings.jobs().enabled()) {
      BatchJob.requireManagedBy(base.getKubernetesClient().getKubernetesVersion().getGitVersion());
      QuarkusControllerConfiguration<Job> ofBatchJobs = base.getConfigurationFor(batchJobs);
      operator.register(
          batchJobs, seeingDeletions(ofBatchJobs, onlyOurs(ofBatchJobs.getInformerConfig()), sdk));
    }
    if (settings.services().enabled()) {
      QuarkusControllerConfiguration<SlurmService> ofServices = base.getConfigurationFor(services);
      operator.register(services, seeingDeletions(ofServices, ofServices.getInformerConfig(), sdk));
    }
    return operator;
  }

  private static InformerConfiguration<Job> onlyOurs(InformerConfiguration<Job> base) {
    return InformerConfiguration.builder(base)
        .withItemStore(new BatchJobCache())
        .withInformerListLimit(500L)
        .withGenericFilter(BatchJob::isOurs)
        .buildForController();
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
                    .withLeaderCallbacks(
                        new LeaderCallbacks(
                            leadership::take, OperatorSetup::haltAsFormerLeader, any -> {}))
                    .build());
          }
        });
  }

  /**
   * Another replica may lead by now, so nothing in flight is finished. The SDK's own exit would
   * wait for a shutdown that waits for it.
   */
  private static void haltAsFormerLeader() {
    if (!ApplicationLifecycleManager.isVmShuttingDown()) {
      Logger.getLogger(OperatorSetup.class).error("The lease is lost, so this replica halts");
      Runtime.getRuntime().halt(1);
    }
  }

  /** The Quarkus extension loses triggerReconcilerOnAllEvents on the way from the annotation. */
  private static <P extends HasMetadata> QuarkusControllerConfiguration<P> seeingDeletions(
      QuarkusControllerConfiguration<P> base,
      InformerConfiguration<P> informer,
      ConfigurationService sdk) {
    return new QuarkusControllerConfiguration<>(
        informer,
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

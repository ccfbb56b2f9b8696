package dev.slipway.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurationServiceCustomizer;
import jakarta.inject.Singleton;
import java.util.function.Consumer;

/** Hands the operator's settings to the SDK. */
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
}

package dev.slipway.operator.subresources;

import dev.slipway.operator.ClusterAccess;
import dev.slipway.operator.Login;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.access.LoginAccess;
import dev.slipway.site.access.RemoteFiles;
import java.io.IOException;

/** The files that a request may reach, and the login that has them. */
record FileArea(RemoteFiles.Fence fence, LoginAccess access) {

  /** Those of the account that a namespace runs as. */
  static FileArea home(ClusterAccess entry) throws IOException {
    Login login = Targets.login(entry);
    SiteFacts known = entry.facts();
    // A standby replica has not asked the login node anything.
    SiteFacts facts = known != null ? known : login.client().probe();
    return new FileArea(RemoteFiles.Fence.home(facts.stateDir()), login.access());
  }

  String stateDir() {
    return fence.job().stateDir();
  }
}

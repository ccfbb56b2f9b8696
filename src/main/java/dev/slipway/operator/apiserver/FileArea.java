package dev.slipway.operator.apiserver;

import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.site.sessions.LoginAccess;
import dev.slipway.site.sessions.RemoteFiles;
import java.io.IOException;

/** The files that a request may reach, and the login that has them. */
record FileArea(RemoteFiles.Fence fence, LoginAccess access) {

  /** Those of the account that a namespace runs as. */
  static FileArea home(ClusterAccess entry) throws IOException {
    LoginAccess access = Targets.login(entry).access();
    return new FileArea(RemoteFiles.Fence.home(Targets.facts(entry).stateDir()), access);
  }

  String stateDir() {
    return fence.job().stateDir();
  }

  String expand(String path) throws IOException {
    return access.files().expand(fence, path);
  }
}

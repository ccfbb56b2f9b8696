package dev.slipway.transfer.stream;

import java.util.Locale;

/** The subresources of a SlurmJob that the operator serves. RBAC grants each by itself. */
public enum Subresource {
  LOG("get"),
  FILES("get"),
  TOP("get"),
  ATTEMPTS("get"),
  EXEC("create"),
  PORTFORWARD("create"),
  SIGNAL("create"),
  RESTART("create"),
  CANCEL("create"),
  /**
   * Not a parameter of cancel, which an earlier operator would overlook, and stop the whole job.
   */
  CANCELELEMENTS("create"),
  CHECK("create"),
  UPLOAD("create"),
  SNAPSHOT("create"),
  HOME("get"),
  HOMEUPLOAD("create"),
  REMOVE("create"),
  HOMEREMOVE("create"),
  VALUES("create"),
  LOGIN("create"),
  LOGOUT("create"),
  PURGE("create");

  /** Stands in the path where a request is about the namespace's account, and no job. */
  public static final String NO_JOB = "account";

  public static final String GROUP = "subresources.slipway.dev";
  public static final String VERSION = "v1alpha1";

  /** A header on each of the operator's answers, which tells them from the API server's own. */
  public static final String SERVED_BY_HEADER = "Slipway-Api";

  private final String verb;

  Subresource(String verb) {
    this.verb = verb;
  }

  /** The verb that a role must grant. */
  public String verb() {
    return verb;
  }

  /** The only HTTP method that is served: the API server derives the verb from it. */
  public String method() {
    return verb.equals("get") ? "GET" : "POST";
  }

  /** The name in paths and roles. */
  public String segment() {
    return name().toLowerCase(Locale.ROOT);
  }
}

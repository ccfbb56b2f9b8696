package dev.slipway.lifecycle;

import dev.slipway.remote.RemoteOperation;
import java.util.Map;

/** The one thing to do next. It is done only after the decision's status has been stored. */
public sealed interface Action {

  /** Add the finalizer and these annotations, in one write that fails if the object has changed. */
  record AddFinalizer(Map<String, String> annotations) implements Action {}

  /** Translate the job and create its directory. */
  record Stage() implements Action {}

  /** Have the login carry out an operation. */
  record Request(RemoteOperation operation) implements Action {}

  /** Remove the finalizer. */
  record RemoveFinalizer() implements Action {}

  /** Delete the object, whose time to live is over. */
  record Expire() implements Action {}
}

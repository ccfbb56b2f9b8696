package dev.slipway.lifecycle;

import dev.slipway.remote.RemoteOperation;

/** The one thing to do next. It is done only after the decision's status has been stored. */
public sealed interface Action {

  /**
   * Add the finalizer and this run id, in one write that fails if the object has changed.
   *
   * @param staged whether the same write records that the run's directory exists
   */
  record AddFinalizer(String runId, boolean staged) implements Action {}

  /** Translate the job and create its directory. */
  record Stage() implements Action {}

  /** Have the login carry out an operation. */
  record Request(RemoteOperation operation) implements Action {}

  /** Remove the finalizer. */
  record RemoveFinalizer() implements Action {}

  /** Delete the object, whose time to live is over. */
  record Expire() implements Action {}
}

package dev.slipway.lifecycle;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Names for the objects that are made for another, such as its Events. */
public final class ObjectNames {
  /** Leaves room for a prefix and a digest in the 253 characters that Kubernetes allows. */
  private static final int LONGEST_STEM = 200;

  private ObjectNames() {}

  /** The start of an object's name, cut so that a dot or a dash may follow. */
  public static String stem(HasMetadata object) {
    String name = object.getMetadata().getName();
    return name.substring(0, Math.min(name.length(), LONGEST_STEM)).replaceAll("[-.]+$", "");
  }
}

/** Pure: how each container runtime is asked to run the init in an image. */
@NullMarked
package dev.slipway.translate.container;

import org.jspecify.annotations.NullMarked;

/** Pure: an object and an observation in; its next status, an action and events out. */
@NullMarked
package dev.slipway.lifecycle;

import org.jspecify.annotations.NullMarked;

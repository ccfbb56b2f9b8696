/** What the init is given, and how it refuses what is wrong. */
@NullMarked
package dev.slipway.init.input;

import org.jspecify.annotations.NullMarked;

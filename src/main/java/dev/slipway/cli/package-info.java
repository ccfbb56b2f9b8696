/** The kubectl plugin, with a class for each command. */
@NullMarked
package dev.slipway.cli;

import org.jspecify.annotations.NullMarked;

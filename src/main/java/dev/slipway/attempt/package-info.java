/** Why an attempt ended, and what happens next. Pure, and shared by the init and the operator. */
@NullMarked
package dev.slipway.attempt;

import org.jspecify.annotations.NullMarked;

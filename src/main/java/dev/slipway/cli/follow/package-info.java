/** Watches and streams that go on through an outage. */
@NullMarked
package dev.slipway.cli.follow;

import org.jspecify.annotations.NullMarked;

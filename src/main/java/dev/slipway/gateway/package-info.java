/** The gateway: a program of the operator's image that passes HTTP on to services' replicas. */
@NullMarked
package dev.slipway.gateway;

import org.jspecify.annotations.NullMarked;

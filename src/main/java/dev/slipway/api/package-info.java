/** The resource types. The CRDs and the field reference are generated from them. */
@NullMarked
package dev.slipway.api;

import org.jspecify.annotations.NullMarked;

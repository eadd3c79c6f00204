/**
 * Checks a share of hits against their method, and explains a wrong value. Not for applications.
 *
 * <p>{@code intercept} picks the calls and runs their methods. This package compares the results by content, decides
 * whether a mismatch is a finding, and counts.
 */
@NullMarked
package dev.lru.verify;

import org.jspecify.annotations.NullMarked;

package dev.lru.diagnostics;

import dev.lru.core.inspect.RemovalReason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Why a key last left its cache, and how long ago. The table is the one whose write evicted it, if any. */
public record Removal(RemovalReason cause, @Nullable String table, Duration ago) {}

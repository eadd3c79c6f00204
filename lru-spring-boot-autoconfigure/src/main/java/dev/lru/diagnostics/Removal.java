package dev.lru.diagnostics;

import dev.lru.core.inspect.RemovalReason;
import java.time.Duration;

/** Why a key last left its cache, and how long ago. */
public record Removal(RemovalReason cause, Duration ago) {}

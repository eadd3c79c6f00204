package dev.lru.switching;

import org.jspecify.annotations.Nullable;

/**
 * A value in another provider's configuration.
 *
 * @param name what that configuration calls the value
 * @param bean the bean that holds the value, if any
 */
public record FormerSetting(
        String name, String text, @Nullable String bean) {}

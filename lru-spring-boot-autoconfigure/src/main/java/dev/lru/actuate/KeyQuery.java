package dev.lru.actuate;

import org.jspecify.annotations.Nullable;

/** The page of keys to list, and the text of one key to explain. */
record KeyQuery(@Nullable String key, int offset, int limit) {

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 10_000;

    static KeyQuery parse(@Nullable String key, @Nullable String offset, @Nullable String limit) {
        return new KeyQuery(
                key,
                Arguments.wholeNumber("offset", offset, Integer.MAX_VALUE).orElse(0),
                Arguments.wholeNumber("limit", limit, MAX_LIMIT).orElse(DEFAULT_LIMIT));
    }
}

package dev.lru.autoconfigure;

import java.util.Base64;

/** The value of {@code lru.redis.secret}. It has no getter and no text, so neither Actuator nor a log can show it. */
public final class RedisSecret {

    static final String HOW_TO_MAKE_ONE =
            "Make one with 'openssl rand -base64 32', and give every instance the same, without quotes.";

    private static final int FEWEST_BYTES = 32;

    private final byte[] bytes;

    private RedisSecret(byte[] bytes) {
        this.bytes = bytes;
    }

    /**
     * Reads Base64 in either alphabet, on one line or several.
     *
     * @throws IllegalArgumentException with a message that holds no part of the text
     */
    public static RedisSecret valueOf(String text) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder()
                    .decode(text.replaceAll("\\s", "").replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException quotesTheText) {
            throw new IllegalArgumentException("is not Base64");
        }
        if (bytes.length < FEWEST_BYTES) {
            throw new IllegalArgumentException("has fewer than " + FEWEST_BYTES + " bytes");
        }
        return new RedisSecret(bytes);
    }

    byte[] bytes() {
        return bytes.clone();
    }

    @Override
    public String toString() {
        return "******";
    }
}

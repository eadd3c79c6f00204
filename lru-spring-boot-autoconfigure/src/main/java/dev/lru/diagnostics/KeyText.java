package dev.lru.diagnostics;

import java.util.Objects;

/** The text by which operators see a key and ask for it. */
public final class KeyText {

    private KeyText() {}

    /** The key's {@code toString()}, or its class name in angle brackets if that fails. */
    public static String of(Object key) {
        try {
            return Objects.requireNonNull(key.toString());
        } catch (RuntimeException | StackOverflowError brokenToString) {
            // Entities with generated methods throw when detached, and overflow on a cycle.
            return "<" + key.getClass().getName() + ">";
        }
    }

    /** 64-bit FNV-1a, which tells apart texts of one {@code hashCode}. */
    static long digest(String text) {
        long digest = 0xcbf29ce484222325L;
        for (int i = 0; i < text.length(); i++) {
            digest = (digest ^ text.charAt(i)) * 0x100000001b3L;
        }
        return digest;
    }
}

package dev.lru.intercept;

import dev.lru.core.load.KeyMatcher;
import dev.lru.freshness.probe.SimpleKeys;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/** Finds the {@link SimpleKey} of a call's arguments without building one, which costs as much as the rest of a hit. */
final class SimpleKeyMatcher implements KeyMatcher {

    static final SimpleKeyMatcher INSTANCE = new SimpleKeyMatcher();

    /** Spring 7 mixes the hash of the arguments with MurmurHash3's last step, and Spring 6 does not. */
    private static final boolean MIXED = SimpleKey.EMPTY.hashCode() != 1;

    private SimpleKeyMatcher() {}

    /** The {@code hashCode} of their key. Should Spring change it, lookups would only take the slower way. */
    static int hashOfKey(@Nullable Object[] args) {
        int hash = 1;
        for (Object arg : args) {
            hash = 31 * hash + hashOf(arg);
        }
        if (MIXED) {
            hash = (hash ^ (hash >>> 16)) * 0x85EBCA6B;
            hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
            hash ^= hash >>> 16;
        }
        return hash;
    }

    /** The commonest types are tested for first, which spares them a virtual call and the tests for arrays. */
    private static int hashOf(@Nullable Object arg) {
        if (arg instanceof Long number) {
            return number.hashCode();
        }
        if (arg instanceof String text) {
            return text.hashCode();
        }
        if (arg instanceof Integer number) {
            return number;
        }
        if (arg == null || !arg.getClass().isArray()) {
            return Objects.hashCode(arg);
        }
        return Arrays.deepHashCode(new Object[] {arg}) - 31;
    }

    @Override
    public boolean matches(@Nullable Object[] args, Object other) {
        if (!(other instanceof SimpleKey key)) {
            return false;
        }
        @Nullable Object[] held = SimpleKeys.argumentsOf(key);
        if (held == null || held.length != args.length) {
            return false;
        }
        for (int i = 0; i < held.length; i++) {
            if (!equal(args[i], held[i])) {
                return false;
            }
        }
        return true;
    }

    private static boolean equal(@Nullable Object arg, @Nullable Object held) {
        if (arg instanceof Long number) {
            return number.equals(held);
        }
        if (arg instanceof String text) {
            return text.equals(held);
        }
        return arg instanceof Integer number ? number.equals(held) : Objects.deepEquals(arg, held);
    }
}

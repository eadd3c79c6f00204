package dev.lru.verify;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of a load, to explain a wrong value later. It keeps neither the value nor an argument alive.
 *
 * @param arguments a hash of the content of each
 * @param identity tells the stored object from a copy of it, whose digest may differ
 */
@SuppressWarnings("ArrayRecordComponent") // Notes are never compared.
record LoadNote(Method method, long[] arguments, int identity, ContentDigest content) {

    boolean showsChangeOf(@Nullable Object cached) {
        return identity == System.identityHashCode(cached) && !content.matches(cached);
    }
}

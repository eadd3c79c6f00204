package dev.lru.core.internal;

import dev.lru.core.Lru;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Builds the caches of a test, and checks their invariants after it. */
public final class CheckedCaches implements AfterEachCallback {

    private static final List<WeakReference<Lru<?, ?>>> BUILT = new CopyOnWriteArrayList<>();

    public static <K, V> Lru<K, V> checked(Lru<K, V> lru) {
        BUILT.add(new WeakReference<>(lru));
        return lru;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        List<WeakReference<Lru<?, ?>>> built = List.copyOf(BUILT);
        BUILT.clear();
        built.stream().map(WeakReference::get).filter(Objects::nonNull).forEach(Engines::checkInvariants);
    }
}

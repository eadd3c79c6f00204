package dev.lru.codec;

import dev.lru.core.load.Work;
import dev.lru.freshness.Copier;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Copies one cache's values. Immutable values and parts are passed on as they are. */
public final class ValueCopier implements Copier {

    private final String cacheName;
    private final KryoPool<Duplicator> duplicators = new KryoPool<>(Duplicator::new);

    /** A reason names classes and nothing else, so there are only so many. */
    private final Set<String> loggedReasons = ConcurrentHashMap.newKeySet();

    private ValueCopier(String cacheName) {
        this.cacheName = cacheName;
    }

    /** Throws if Kryo is missing. The message names the dependency to add. */
    public static Copier of(String cacheName) {
        KryoLibrary.require();
        return new ValueCopier(cacheName);
    }

    @Override
    public @Nullable Object copyIn(@Nullable Object value) {
        try {
            return copyInOrThrow(value);
        } catch (IllegalArgumentException unfit) {
            if (loggedReasons.add(String.valueOf(unfit.getMessage()))) {
                LogFactory.getLog(ValueCopier.class).warn(unfit.getMessage() + " Such values are not cached.");
            }
            return Work.ABSENT;
        }
    }

    @Override
    public @Nullable Object copyInOrThrow(@Nullable Object value) {
        return copy(value, true);
    }

    @Override
    public @Nullable Object copyOut(@Nullable Object kept) {
        return copy(kept, false);
    }

    private @Nullable Object copy(@Nullable Object value, boolean check) {
        if (value == null || ImmutableValues.includeAllOf(value.getClass())) {
            return value;
        }
        try {
            return duplicators.<@Nullable Object>use(duplicator -> duplicator.duplicate(value, check));
        } catch (UnfitValueException unfit) {
            throw new IllegalArgumentException("The cache '" + cacheName + "' has copy=true, but cannot copy a "
                    + value.getClass().getTypeName() + ": " + unfit.getMessage() + ".");
        }
    }
}

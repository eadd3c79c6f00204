package dev.lru.freshness.guard;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Write;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.RecentPredicates;
import dev.lru.freshness.probe.SimpleKeys;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/** One cache of a manager. Every change to it is judged and recorded, in the same turn under its lock as the change. */
public final class GuardedCache implements Guard {

    public final CacheGroup group;
    public final String name;
    public final Entries entries;
    public final int section;

    /** Whether puts and loads wait for the commit. */
    public final boolean transactional;

    /**
     * Rule 14. An Error can stop a put or an evict halfway, after its source has changed, with no stack or heap left to
     * mend that. Raise this and then {@link CacheGroup#damage} in the catch block itself, since any call could fail too.
     * The cache is cleared before the manager's next lookup.
     */
    public volatile int damage;

    /** Null unless the cache's hits are checked. */
    public volatile @Nullable Origins origins;

    final RecentPredicates predicates = new RecentPredicates();

    volatile long nameDigest;

    /** Whether any entry has had a table's label, if only through another cache. */
    volatile boolean heldTableLabel;

    private final ToLongFunction<Key> labels;
    private volatile boolean plain;
    private volatile boolean loadable;
    private volatile int repaired;
    private volatile @Nullable Object attachment;
    private volatile @Nullable SharedValues shared;

    GuardedCache(CacheGroup group, String name, Entries entries) {
        this.group = group;
        this.name = name;
        this.entries = entries;
        section = Labels.sectionOf(name);
        Boolean setting = entries.settings().transactional();
        transactional = !Boolean.FALSE.equals(setting);
        plain = !Boolean.TRUE.equals(setting);
        labels = key -> Labels.of(section, key.digest() != Peers.NO_DIGEST ? key.digest() : fingerprint(key));
        entries.guardWith(this);
    }

    /** What the layer above keeps for this cache, so that it can be found from the {@code Lru}. */
    public @Nullable Object attachment() {
        return attachment;
    }

    public void attach(Object view) {
        attachment = view;
    }

    /** Null if the cache's values stay on this instance. */
    public @Nullable SharedValues shared() {
        return shared;
    }

    public void shareIn(@Nullable SharedValues values) {
        shared = values;
    }

    /** Says that an entry with these sorted labels is on its way from another instance. */
    public void expect(long[] labels) {
        group.dependants.addHolder(this, labels);
    }

    /** Rule 18: whether a write to the database may evict its entries. */
    public boolean restsOnTables() {
        return heldTableLabel || entries.settings().features().autoEvict();
    }

    /** Rule 13: its entries are data in their own right, such as counters, and no copies of anything. */
    public boolean isPlainStore() {
        return plain;
    }

    /**
     * Says that the cache is no plain store.
     *
     * @param loads whether something loads a key that is missing
     */
    public void markAsCache(boolean loads) {
        if (plain) {
            plain = false;
        }
        if (loads && !loadable) {
            loadable = true;
        }
    }

    /**
     * The least change that an overlapping put loses to. Nothing tells which of two puts reached the source last, so
     * neither stays. But where nothing would load the key again, that would lose data, and the last put wins.
     */
    public Change putLosesTo() {
        return loadable ? Change.PUT_AFTER_MISS : Change.EVICT;
    }

    /** Stores the value if its author allows. Returns {@code ABSENT}, or the value that kept a {@code PUT_IF_ABSENT} out. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public @Nullable Object publish(Write write, Author author) {
        boolean puts = !write.kind().isFill();
        author.testPredicates(write.key());
        SharedValues others = shared;
        try {
            if (others != null) {
                author.pack(others, write);
            }
            Object present = entries.write(write);
            if (others != null && !author.flushesLater()) {
                others.flush();
            }
            forgetSomeOrigins();
            return present;
        } catch (Error halfway) {
            if (puts) {
                damage++;
                group.damage++;
            }
            throw halfway;
        }
    }

    /** Call it after each write, outside the lock. */
    public void forgetSomeOrigins() {
        Origins known = origins;
        if (known != null) {
            known.forgetSomeThatLeft();
        }
    }

    /** Returns how many live entries went. */
    public int evict(Invalidation invalidation, Author author) {
        return evict(
                invalidation,
                invalidation instanceof Invalidation.All ? RemovalReason.CLEARED : RemovalReason.EXPLICIT,
                author);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    public int evict(Invalidation invalidation, RemovalReason reason, Author author) {
        try {
            return entries.invalidate(invalidation, reason, author);
        } catch (Error halfway) {
            damage++;
            group.damage++;
            throw halfway;
        }
    }

    void repair() {
        int seen = damage;
        if (seen != repaired) {
            group.ledger.forgetOpenWrites(section);
            if (!plain) {
                evict(Invalidation.ALL, new Author(this, Change.EVICT));
            }
            repaired = seen;
        }
    }

    // Labels

    public long labelOf(Key key) {
        return key.label(labels);
    }

    /** The label of the entries that depend on what this invalidates. */
    public long labelOf(Invalidation invalidation) {
        if (invalidation instanceof Invalidation.OfKey one) {
            return labelOf(one.key());
        }
        if (invalidation instanceof Invalidation.OfChangedKey changed) {
            return labelOf(changed.key());
        }
        return invalidation instanceof Invalidation.OfDigest remote
                ? Labels.of(section, remote.digest())
                : Labels.someKey(section);
    }

    /** Whether the key's object still is what it was when the key was first used. */
    public boolean isUnchanged(Key key) {
        Key now = entries.key(key.object());
        return now.hashCode() == key.hashCode() && labelOf(now) == labelOf(key);
    }

    /** Spring's hash of several arguments collides often, and does not notice when one of them is changed. */
    private static long fingerprint(Key key) {
        @Nullable Object[] parts = key.object() instanceof SimpleKey several ? SimpleKeys.argumentsOf(several) : null;
        if (parts == null) {
            return key.fingerprint();
        }
        long fingerprint = parts.length;
        for (Object part : parts) {
            fingerprint = Labels.hash(fingerprint)
                    + (part == null || part.getClass().isArray()
                            ? Arrays.deepHashCode(new Object[] {part})
                            : Key.of(part).fingerprint());
        }
        return fingerprint;
    }

    // What the engine asks, also for calls that are made on the Lru itself

    @Override
    public void beforeLookup() {
        group.beforeLookup();
    }

    @Override
    public long digest(Object key) {
        Peers peers = group.peers();
        return peers == null ? Peers.NO_DIGEST : peers.digest(key);
    }

    /** The engine itself tells whether a load was overtaken, but not whether its key is still being written. */
    @Override
    public Verdict judge(Write write) {
        Origins known = origins;
        if (known != null) {
            // What is loaded through the Lru itself is as little the result of an annotated method as a put is.
            known.forget(write.key());
        }
        if (plain || !write.kind().isFill() || write.isLate()) {
            return Guard.super.judge(write);
        }
        return new Author(this, Change.PUT).isWrittenSince(write.key(), Moments.NEVER - 1)
                ? Verdict.STALE
                : Verdict.CURRENT;
    }

    @Override
    public @Nullable Runnable record(Write put) {
        return plain ? null : new Author(this, Change.PUT).record(put);
    }

    @Override
    public @Nullable Runnable record(Invalidation invalidation) {
        return new Author(this, Change.EVICT).record(invalidation);
    }
}

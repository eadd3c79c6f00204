package dev.lru.freshness.guard;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Ledger;
import dev.lru.freshness.ledger.Writer;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The caches of one manager, with what they have in common: a ledger, tags, dependent entries and peers. */
public final class CacheGroup {

    public final Ledger ledger = new Ledger();

    /** Raised together with a cache's {@link GuardedCache#damage}. */
    public volatile int damage;

    final Dependants dependants = new Dependants(ledger);

    volatile @Nullable Sharing sharing;

    /** Open writes that end with their transaction's clean-up, which nothing reports. Each closes itself if it can. */
    private final Queue<BooleanSupplier> ending = new ConcurrentLinkedQueue<>();

    private volatile GuardedCache[] caches = {};
    private volatile int repaired;

    public synchronized GuardedCache add(String name, Entries entries) {
        GuardedCache cache = new GuardedCache(this, name, entries);
        GuardedCache[] more = Arrays.copyOf(caches, caches.length + 1);
        more[caches.length] = cache;
        caches = more;
        Sharing shared = sharing;
        if (shared != null) {
            shared.add(cache);
        }
        return cache;
    }

    /** The array must not be changed. */
    public GuardedCache[] caches() {
        return caches;
    }

    /** From now on tells the peers of every write. Returns the way by which their writes come here. */
    public synchronized Replica share(Peers peers) {
        Sharing shared = new Sharing(this, peers);
        sharing = shared;
        Arrays.stream(caches).forEach(shared::add);
        return shared;
    }

    /** Null if the manager stands alone. */
    public @Nullable Peers peers() {
        Sharing shared = sharing;
        return shared == null ? null : shared.peers;
    }

    public long labelOfTag(String tag) {
        Peers peers = peers();
        return Labels.of(Labels.TAGS, peers == null ? Key.of(tag).fingerprint() : peers.digest(tag));
    }

    /** Evicts every entry that has the label, such as a tag's, here and on other instances. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void evictLabel(long label, Writer writer) {
        try {
            Peers peers = peers();
            Notifications.after(() -> {
                Sharing shared = sharing;
                if (shared != null) {
                    shared.beforeWrite(label, Change.EVICT, writer);
                }
                evictLabelHere(label, writer);
                if (peers != null) {
                    peers.labelEvicted(label);
                }
            });
        } catch (Error halfway) {
            for (GuardedCache cache : caches) {
                cache.damage++;
            }
            damage++;
            throw halfway;
        }
    }

    /** Returns how many entries went. */
    public int evictLabelHere(long label, Writer writer) {
        ledger.record(label, Change.EVICT, writer);
        return dependants.evict(label, Change.EVICT, writer);
    }

    public void nameTablesBy(IntFunction<@Nullable String> names) {
        dependants.tableNames = names;
    }

    /** By cache, the sections of the tables that its entries have rested on. */
    public Map<String, Set<Integer>> tablesRead() {
        return dependants.tablesRead();
    }

    /** Has each new call run the check, until it returns true. */
    public void checkAtEachCall(BooleanSupplier closesIfOver) {
        ending.add(closesIfOver);
    }

    /** Call it before noting when work begins, so that the work does not lose to a write that is over. */
    public void closeEndedWrites() {
        if (!ending.isEmpty()) {
            ending.removeIf(BooleanSupplier::getAsBoolean);
        }
    }

    void beforeLookup() {
        int seen = damage;
        if (seen != repaired) {
            ledger.forgetOpenWrites(Labels.TAGS);
            Arrays.stream(caches).forEach(GuardedCache::repair);
            repaired = seen;
        }
        Sharing shared = sharing;
        if (shared != null) {
            shared.peers.beforeLookup();
        }
    }
}

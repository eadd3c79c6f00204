package dev.lru.contract;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Clear;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Short sequences, each about one case. The reference model says what they must give. */
final class NamedSequences {

    private static final long LIFETIME = Duration.ofSeconds(10).toNanos();
    private static final long HALF = LIFETIME / 2;

    private final List<Sequence> sequences = new ArrayList<>();
    private long lastValue;

    private NamedSequences() {}

    /** The plainest come first, so that a fault is named by the simplest rule that it breaks. */
    static List<Sequence> all() {
        NamedSequences named = new NamedSequences();
        named.addOrder();
        named.addWeight();
        named.addExpiry();
        named.addKeepRecent();
        return named.sequences;
    }

    private void addOrder() {
        Bounds two = Bounds.ofCapacity(2);
        Bounds three = Bounds.ofCapacity(3);
        add("a hit promotes", three, put(1), put(2), put(3), get(1), get(3), get(3), put(4), get(2));
        add("a miss does not promote", three, put(1), put(2), get(9), put(3), get(9), put(4), get(1));
        add("an update takes no second slot", three, put(1), put(2), put(1), get(1), put(3), put(2), get(2));
        add("an equal value is still a write", two, new Put(1, 1, 1), put(2), new Put(1, 1, 1), put(3));
        add("a full cache evicts the oldest", three, put(1), put(2), put(3), put(4), put(5), get(1), get(3));
        add("capacity 1", Bounds.ofCapacity(1), put(1), get(1), put(2), get(1), put(2), get(2));
        add("capacity 0", Bounds.ofCapacity(0), put(1), get(1), put(1), put(2), get(2), remove(1));
        add("a negative capacity", Bounds.ofCapacity(-1));
        add("repeated overwrites", two, put(1), put(2), put(1), put(1), put(1), put(1), get(2), get(1), put(3));
        add("repeated misses", two, put(1), put(2), get(9), get(9), get(9), get(8), put(3), get(9));
        add("reinsertion after eviction", two, put(1), put(2), put(3), get(1), put(1), get(1), put(2), get(3));
        add("a remove frees a slot", three, put(1), put(2), put(3), remove(2), remove(9), get(2), put(4), put(5));
        add("a clear frees every slot", two, put(1), put(2), new Clear(), get(1), put(2), put(3), put(4));
    }

    private void addWeight() {
        Bounds ten = Bounds.ofCapacity(5).withMaxWeight(10);
        add("a write evicts until it fits", ten, put(1, 3), put(2, 3), put(3, 4), get(1), put(4, 7), put(5, 10));
        add("a replacement counts once", ten, put(1, 4), put(2, 6), put(2, 6), put(2, 1), put(3, 5), put(1, 9));
        add("an oversized entry", ten, put(1, 4), put(2, 4), put(3, 11), get(3), put(1, 11), get(1), put(3, 6));
        add("removal frees weight", ten, put(1, 5), put(2, 5), remove(2), put(3, 5), new Clear(), put(1, 5), put(2, 5));
        add("capacity binds light entries", ten.withCapacity(2), put(1, 1), put(2, 1), put(3, 1), put(4, 10));
    }

    private void addExpiry() {
        Bounds write = Bounds.ofCapacity(2).withAfterWrite(LIFETIME);
        Bounds access = Bounds.ofCapacity(2).withAfterAccess(LIFETIME);
        add("a lifetime ends on time", write, put(1), pass(LIFETIME - 1), get(1), pass(1), get(1), put(1), get(1));
        add("a write renews", write, put(1), pass(HALF), put(1), pass(HALF), get(1), pass(HALF), get(1));
        add("the expired go first", write, put(1), pass(HALF), put(2), get(1), pass(HALF), put(3), get(2));
        add("a hit renews", access, put(1), put(2), pass(LIFETIME - 1), get(1), pass(1), get(2), get(1));
        add("an idle entry expires", access, put(1), pass(HALF), get(1), pass(LIFETIME), get(1));
    }

    private void addKeepRecent() {
        Bounds two = Bounds.ofCapacity(4).withKeepRecent(2);
        Bounds weighted = two.withMaxWeight(10);
        add("the newest stay", two, put(1), put(2), put(3), get(1), get(2), get(3), put(4), put(5), put(6), get(5));
        add("a hit makes a key recent", two, put(1), put(2), put(3), put(4), get(1), put(5), get(1), put(6), get(1));
        add("a removal makes a key recent", two, put(1), put(2), put(3), remove(3), put(4), put(5), put(6), get(5));
        add("the newest go oldest first", weighted, put(1, 2), put(2, 2), put(3, 2), put(4, 8), put(5, 9), get(5));
    }

    private void add(String name, Bounds settings, CacheAction... operations) {
        sequences.add(new Sequence(name, settings, List.of(operations)));
        lastValue = 0;
    }

    private Put put(long key) {
        return put(key, 1);
    }

    private Put put(long key, long weight) {
        return new Put(key, ++lastValue, weight);
    }

    private static Get get(long key) {
        return new Get(key);
    }

    private static Remove remove(long key) {
        return new Remove(key);
    }

    private static Advance pass(long nanos) {
        return new Advance(nanos);
    }
}

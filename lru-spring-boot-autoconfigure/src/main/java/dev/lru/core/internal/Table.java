package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.column.IntColumn;
import dev.lru.core.internal.column.ObjectColumn;
import dev.lru.core.load.KeyMatcher;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keys and values by slot. It may be read while another thread changes it; what such a reader finds counts only once
 * the {@link Gate} confirms that nothing changed.
 */
final class Table {

    /** Stands in the place of the value null, where a bulk load found no row. */
    static final Object NO_ROW = new Object();

    private final HashIndex index = new HashIndex();

    /** Each slot's key, then its value. */
    private final ObjectColumn entries = new ObjectColumn();

    /** Each slot's hash, then the tick of its write. A free slot has its two neighbours among the free ones instead. */
    private final IntColumn numbers = new IntColumn();

    private int slots = 1;

    /** A free slot that is in no list, or 0. In a full cache, the next write takes the slot that its victim left. */
    private int spare;

    /** Whether some key is filed under its content, because too many others had its hash. */
    private boolean crowded;

    Table() {
        makeRoom(0);
    }

    /** The key's slot, or 0. */
    int find(Object key, int hash) {
        int slot = index.first(hash);
        if (slot != 0 && !Hashes.identifies(hash) && !matches(slot, key)) {
            int other = slot;
            slot = index.find(hash, key, (next, wanted) -> next != other && matches(next, wanted));
        }
        return slot == 0 && crowded ? findByContent(key) : slot;
    }

    private int findByContent(Object key) {
        int hash = contentHash(key);
        return hash == 0 ? 0 : index.find(hash, key, this::matches);
    }

    /** The slot of the key that has these parts, or 0. */
    int find(@Nullable Object[] parts, int hash, KeyMatcher matcher) {
        int first = index.first(hash);
        return first == 0 || hasParts(first, parts, matcher)
                ? first
                : index.find(hash, parts, (slot, wanted) -> slot != first && hasParts(slot, wanted, matcher));
    }

    private boolean hasParts(int slot, @Nullable Object[] parts, KeyMatcher matcher) {
        Object held = entries.get(2 * slot);
        return held != null && matcher.matches(parts, held);
    }

    /** The slot of any key that was added with this hash, or 0. */
    int findAny(int hash) {
        return index.first(hash);
    }

    private boolean matches(int slot, Object key) {
        Object held = entries.get(2 * slot);
        return held == key || (held != null && Hashes.equal(key, held));
    }

    /** Every held slot is below this number. */
    int slots() {
        return slots;
    }

    int indexed() {
        return index.size();
    }

    boolean isHeld(int slot) {
        return entries.get(2 * slot) != null;
    }

    Object key(int slot) {
        return requireNonNull(entries.at(2 * slot));
    }

    @Nullable
    Object value(int slot) {
        Object held = held(slot);
        return held == NO_ROW ? null : held;
    }

    /** The value, or {@link #NO_ROW}. */
    @Nullable
    Object held(int slot) {
        return entries.get(2 * slot + 1);
    }

    /** The {@link Hashes#of} that the key had when it was added. */
    int hash(int slot) {
        int hash = numbers.at(2 * slot);
        return hash >= 0 ? hash : Hashes.of(key(slot));
    }

    int tick(int slot) {
        return numbers.at(2 * slot + 1);
    }

    /** Returns the key's slot. Its value is still to be set. */
    int add(Key key) {
        int slot = takeSlot();
        int hash = index.addUnlessCrowded(key.hash, slot) ? key.hash : addToCrowd(key, slot);
        entries.replace(2 * slot, key.object);
        numbers.replace(2 * slot, hash);
        return slot;
    }

    private int addToCrowd(Key key, int slot) {
        int contentHash = contentHash(key.object);
        crowded |= contentHash != 0;
        int hash = contentHash != 0 ? contentHash : key.hash;
        index.add(hash, slot);
        return hash;
    }

    void setValue(int slot, @Nullable Object value, int tick) {
        entries.replace(2 * slot + 1, value);
        numbers.replace(2 * slot + 1, tick);
    }

    void remove(int slot) {
        index.remove(numbers.at(2 * slot), slot);
        erase(slot);
        listSpare();
        spare = slot;
    }

    private void listSpare() {
        if (spare != 0) {
            joinFree(spare, firstFree());
            joinFree(0, spare);
            spare = 0;
        }
    }

    /** Gives up the highest slot. If that is held, its entry moves to a free one, which is returned; otherwise 0. */
    int dropLastSlot() {
        listSpare();
        int last = --slots;
        if (!isHeld(last)) {
            unlinkFree(last);
            return 0;
        }
        int to = takeSlot();
        entries.replace(2 * to, key(last));
        numbers.replace(2 * to, numbers.at(2 * last));
        setValue(to, held(last), tick(last));
        index.move(numbers.at(2 * last), last, to);
        erase(last);
        return to;
    }

    IntFunction<Object> copyOfKeys() {
        ObjectColumn copy = new ObjectColumn();
        entries.copyTo(copy);
        return slot -> requireNonNull(copy.get(2 * slot));
    }

    void truncate() {
        entries.truncate(2 * slots);
        numbers.truncate(2 * slots);
    }

    private void erase(int slot) {
        entries.replace(2 * slot, null);
        entries.replace(2 * slot + 1, null);
    }

    private int takeSlot() {
        int slot = spare;
        if (slot != 0) {
            spare = 0;
            return slot;
        }
        slot = firstFree();
        if (slot == 0) {
            makeRoom(slots);
            return slots++;
        }
        unlinkFree(slot);
        return slot;
    }

    private void makeRoom(int slot) {
        entries.set(2 * slot + 1, null);
        numbers.set(2 * slot + 1, 0);
    }

    private int firstFree() {
        return numbers.at(1);
    }

    private void unlinkFree(int slot) {
        joinFree(numbers.at(2 * slot), numbers.at(2 * slot + 1));
    }

    private void joinFree(int before, int after) {
        numbers.replace(2 * before + 1, after);
        numbers.replace(2 * after, before);
    }

    /** Negative, unlike any ordinary hash, or 0 for a key whose content cannot be hashed. */
    private static int contentHash(Object key) {
        long content = Hashes.ofContent(key);
        return content == 0 ? 0 : ((int) (content >>> 33) & ~1) | Integer.MIN_VALUE;
    }
}

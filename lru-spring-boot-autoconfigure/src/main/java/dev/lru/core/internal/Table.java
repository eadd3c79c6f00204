package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Keys and values by slot. It may be read while another thread changes it; what such a reader finds counts only once
 * the {@link Gate} confirms that nothing changed.
 */
final class Table extends Chains {

    /** A key that would make its chain longer than this is filed under its content instead. */
    private static final int CROWD = 8;

    /** Each slot's key, then its value. */
    final @Nullable Object[] entries;

    private boolean crowded;

    Table(int slots) {
        super(slots);
        entries = new Object[2 * slots];
    }

    /** The key's slot, or 0. */
    int find(Object key, int hash) {
        int slot = findUnder(key, hash);
        return slot == 0 && crowded ? findByContent(key) : slot;
    }

    private int findByContent(Object key) {
        int hash = contentHash(key);
        return hash == 0 ? 0 : findUnder(key, hash);
    }

    private int findUnder(Object key, int hash) {
        for (int slot = first(hash); slot != 0; slot = next(slot)) {
            if (hashAt(slot) == hash && (Hashes.identifies(hash) || holds(slot, key))) {
                return slot;
            }
        }
        return 0;
    }

    /** The slot of the key that has these parts, or 0. */
    int find(@Nullable Object[] parts, int hash, KeyMatcher matcher) {
        for (int slot = first(hash); slot != 0; slot = next(slot)) {
            Object held = entries[2 * slot];
            if (hashAt(slot) == hash && held != null && matcher.matches(parts, held)) {
                return slot;
            }
        }
        return 0;
    }

    private boolean holds(int slot, Object key) {
        Object held = entries[2 * slot];
        return held == key || (held != null && Hashes.equal(key, held));
    }

    boolean isHeld(int slot) {
        return entries[2 * slot] != null;
    }

    Object key(int slot) {
        return requireNonNull(entries[2 * slot]);
    }

    @Nullable
    Object value(int slot) {
        return entries[2 * slot + 1];
    }

    /** The {@link Hashes#of} that the key had when it was added. */
    int hash(int slot) {
        int hash = hashAt(slot);
        return hash >= 0 ? hash : Hashes.of(key(slot));
    }

    void add(int slot, Object key, int hash, @Nullable Object value) {
        int contentHash = isCrowded(hash) ? contentHash(key) : 0;
        if (contentHash != 0) {
            crowded = true;
        }
        set(slot, key, contentHash != 0 ? contentHash : hash, value);
    }

    void replace(int slot, @Nullable Object value) {
        entries[2 * slot + 1] = value;
    }

    void remove(int slot) {
        unlink(slot);
        entries[2 * slot] = null;
        entries[2 * slot + 1] = null;
    }

    Table moved(Move move) {
        Table moved = new Table(move.slots());
        moved.crowded = crowded;
        move.forEach((from, to) -> moved.set(to, key(from), hashAt(from), value(from)));
        return moved;
    }

    private void set(int slot, Object key, int hash, @Nullable Object value) {
        entries[2 * slot] = key;
        entries[2 * slot + 1] = value;
        link(slot, hash);
    }

    private boolean isCrowded(int hash) {
        int length = 0;
        for (int slot = first(hash); slot != 0 && length < CROWD; slot = next(slot)) {
            length++;
        }
        return length == CROWD;
    }

    /** Negative, unlike any ordinary hash, or 0 for a key whose content cannot be hashed. */
    private static int contentHash(Object key) {
        long content = Hashes.ofContent(key);
        return content == 0 ? 0 : ((int) (content >>> 33) & ~1) | Integer.MIN_VALUE;
    }
}

package dev.lru.core.internal;

/** The held entries by slot number, valid only for one turn under the engine's lock. */
public interface Recency {

    int size();

    long totalWeight();

    /** Every held slot is below this number. */
    int slots();

    boolean isHeld(int slot);

    /** The hits and writes since this entry's last one, to be compared as an unsigned number. */
    int sinceUse(int slot);

    long weight(int slot);

    int hash(int slot);

    /** On the scale of {@link Engine#now}, or {@link Lifetimes#NEVER}. */
    long expiresAt(int slot);

    /** When the entry would expire if it were always in use. */
    long writeDeadline(int slot);

    /** 0 if no entry of this cache ever expires. */
    long writtenAt(int slot);
}

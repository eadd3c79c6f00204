package dev.lru.contract;

/** What a cache must keep to: the numbered rules of the contract, and what holds at every step. */
public enum Rule {
    /** Rule 1. */
    HIT_PROMOTES("Rule 1: a hit makes its key the newest"),
    /** Rule 2. */
    MISS_KEEPS_ORDER("Rule 2: a miss leaves the order as it was"),
    /** Rule 3. */
    UPDATE_IN_PLACE("Rule 3: a write to a present key replaces the value, makes the key the newest,"
            + " and takes no second slot"),
    /** Rule 4. */
    EVICTS_OLDEST("Rule 4: a write of a new key makes it the newest, and in a full cache evicts the oldest key"),
    /** Rule 5. */
    ZERO_CAPACITY("Rule 5: capacity 0 stores nothing, and a negative capacity is an error"),
    /** Rule 6. */
    TOTAL_WEIGHT("Rule 6: total weight is at most max-weight, and a write evicts oldest first until it fits"),
    /** Rule 7. */
    REPLACEMENT_WEIGHT("Rule 7: a replacement counts only its new weight"),
    /** Rule 8. */
    OVERSIZED_REFUSED("Rule 8: an entry heavier than the whole bound is refused; it evicts no other key,"
            + " but its key's old value goes"),
    /** Rule 9. */
    EXPIRY("Rule 9: an entry lives for its lifetime, is never served after it, and then goes before any live entry"),
    /** A get returns what was last put. */
    RETURNS_STORED_VALUE("A get returns the value last put for a present key, and nothing for an absent key"),
    /** Remove and clear. */
    REMOVAL("A remove takes out its key and no other, and a clear takes out every key"),
    /** The bound on the size. */
    SIZE_WITHIN_CAPACITY("Size is at most capacity"),
    /** Each key has one place. */
    NO_KEY_TWICE("No key appears twice in the order"),
    /** Size and order agree. */
    ORDER_MATCHES_SIZE("The order is as long as the size"),
    /** Asking for the size, the weight or the order has no effect. */
    LOOKING_CHANGES_NOTHING("Looking at a cache changes nothing"),
    /** The cache throws nothing. */
    NO_EXCEPTION("An operation completes without an exception"),
    /** Rule 16. */
    KEEPS_RECENT("Rule 16: with keep-recent, a write evicts only until it fits, and never one of that many most"
            + " recently used keys while an older key is left");

    private final String statement;

    Rule(String statement) {
        this.statement = statement;
    }

    /** The rule in words. */
    public String statement() {
        return statement;
    }
}

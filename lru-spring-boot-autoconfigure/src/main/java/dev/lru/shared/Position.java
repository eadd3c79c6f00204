package dev.lru.shared;

import java.nio.ByteBuffer;

/** A point in the ledger's history. Clocks compare only within one epoch. */
record Position(long epoch, long clock) {

    /** Stands for no ledger. */
    static final Position NONE = new Position(0, 0);

    static Position of(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return bytes.length == 0 ? NONE : new Position(in.getLong(), (long) in.getDouble());
    }
}

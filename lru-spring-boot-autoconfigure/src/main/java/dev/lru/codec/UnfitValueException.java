package dev.lru.codec;

/**
 * A value cannot be written, read or copied. The message names classes and never shows a value. There is no cause,
 * since the message of an application's exception might show one.
 */
public final class UnfitValueException extends RuntimeException {

    private static final long serialVersionUID = 1;

    UnfitValueException(String reason) {
        super(reason);
    }

    UnfitValueException(Class<?> type, String reason) {
        this(type.getTypeName() + " " + reason);
    }
}

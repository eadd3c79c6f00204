package dev.lru.contract;

import java.io.IOException;

/** An operation list or a list of keys cannot be read. The message gives the file, the line and the cause. */
public final class MalformedListException extends IOException {

    private static final long serialVersionUID = 1L;

    private final long lineNumber;

    MalformedListException(String source, long lineNumber, String problem) {
        super(source + ", line " + lineNumber + ": " + problem);
        this.lineNumber = lineNumber;
    }

    /** The line at fault, counted from 1. */
    public long lineNumber() {
        return lineNumber;
    }
}

package dev.lru.compatibility;

import java.util.function.Supplier;

/** Each cached method takes its body from the caller, so that a test can watch it and hold it up. */
public interface Titles {

    String find(int id, Supplier<String> load);

    String findOnce(int id, Supplier<String> load);

    void forget(int id);
}
